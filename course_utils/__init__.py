"""A week of K-nearest-neighbours teaching, and the tools to release and grade it."""
