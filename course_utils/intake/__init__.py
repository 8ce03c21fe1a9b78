"""A download from an LMS becomes one notebook for each student."""
