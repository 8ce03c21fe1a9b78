"""All that may ship to students. It imports nothing else of ours."""
