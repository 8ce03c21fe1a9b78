"""Downloads from a learning management system in, grade files out."""
