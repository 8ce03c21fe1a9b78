"""The only code that touches the database: scores, marks, and the final standings."""
