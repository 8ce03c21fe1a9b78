"""A simulated class, and the whole week run on it."""
