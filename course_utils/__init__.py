"""Notebooks that check themselves, and the tools to release and grade them."""
