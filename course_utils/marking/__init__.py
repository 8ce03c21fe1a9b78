"""The marking page: served to the instructor, or written as a file for each assistant."""
