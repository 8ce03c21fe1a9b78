"""The one kind of error that commands show as a line, without a traceback."""


class CourseError(Exception):
    """Something that the user can put right; the text names the cause."""
