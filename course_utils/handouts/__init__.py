"""Solutions pages for after the deadline, and a quiz on paper."""
