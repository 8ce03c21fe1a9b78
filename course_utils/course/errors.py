"""What can go wrong without being a bug. Commands show these as a line, with no traceback."""


class CourseError(Exception):
    """Something that the user can put right; the text names the cause."""


class Unreadable(Exception):
    """One submission cannot be graded; the text gives the cause."""
