"""What a command that writes a file for the LMS has to tell the instructor."""

from dataclasses import dataclass, field

FEW = 5
MOODLE_ORDER = (
    "In Moodle, upload the grades before the feedback files. Otherwise download the worksheet afresh after "
    "them: Moodle skips each grade whose record has changed since."
)


@dataclass
class Summary:
    written: int = 0  # grades or pages
    lines: list[str] = field(default_factory=list)  # what was filled, and how
    _omitted: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def leave_out(self, title: str, who: str, why: str) -> None:
        self._omitted.setdefault((title, why), []).append(who)

    @property
    def left_out(self) -> list[str]:
        """Everyone who was, with the reason. Many with one reason share a line, so the others stand out."""
        lines = []
        for (title, why), whom in sorted(self._omitted.items(), key=lambda entry: len(entry[1]) > FEW):
            if len(whom) > FEW:
                lines.append([title, f"these {len(whom)}", why, "; ".join(whom)])
            else:
                lines += [[title, who, why] for who in whom]
        return [": ".join(filter(None, line)) for line in lines]
