"""What a command that writes a file for the LMS has to tell the instructor."""

from dataclasses import dataclass, field

MOODLE_ORDER = (
    "In Moodle, upload the grades before the feedback files. Otherwise download the worksheet afresh after "
    "them: Moodle skips each grade whose record has changed since."
)


@dataclass
class Summary:
    written: int = 0  # grades or pages
    lines: list[str] = field(default_factory=list)  # what was filled, and how
    left_out: list[str] = field(default_factory=list)  # each student who was, with the reason
