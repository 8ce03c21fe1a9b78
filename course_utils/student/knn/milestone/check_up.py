"""How the check-up looks: a table for the team, and the same facts as plain text for the marker."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

from ...tables.messages import literal
from .advice import Finding
from .printing import WIDTH, wrapped

HEADINGS = ("Column", "Kind", "Gaps", "What was done, and why")
BLUE, AMBER, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PASTE = "To change a choice, paste this over the cell above, edit it and run it:"
PASTE_TO_MEND = "Paste this over the cell above, and run it:"
_CELL_STYLES = ("font-weight:600;width:27%;min-width:12em", "white-space:nowrap", "white-space:nowrap", "")


class Line(NamedTuple):
    """One line of the check-up's table, about one column of the team's."""

    column: str
    kind: str
    gaps: str
    done: str


@dataclass
class CheckUp:
    """The report on a team's table, which a notebook shows as HTML or as plain text."""

    summary: str = ""
    notes: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    call: str = ""

    @property
    def stops(self) -> bool:
        """Whether a finding must be mended before KNN can run."""
        return any(finding.stops for finding in self.findings)

    def __repr__(self) -> str:
        parts = [wrapped(self.summary), "\n".join(wrapped(note, "- ") for note in self.notes)]
        if self.lines:
            parts.append(_plain_table([Line(*HEADINGS), *self.lines]))
        for finding in self.findings:
            remedy = wrapped(finding.remedy, "  What to do: ")
            parts.append(f"{wrapped(finding.problem, _mark(finding) + ' ')}\n{remedy}".rstrip())
        if self.call:
            parts.append(f"{self._invitation}\n\n{self.call}")
        return "\n\n".join(filter(None, parts))

    def _repr_html_(self) -> str:
        parts = [_box(f"<strong>{escape(self.summary)}</strong>", GREEN)] if self.summary else []
        parts += [f"<div>• {escape(note)}</div>" for note in self.notes]
        if self.lines:
            parts.append(_html_table(self.lines))
        for finding in self.findings:
            text = f"<strong>{_mark(finding)}</strong> {escape(finding.problem)}"
            parts.append(_box(f"{text}<div>{escape(finding.remedy)}</div>", RED if finding.stops else AMBER))
        if self.call:
            parts.append(
                f'<div style="margin-top:.6em">{self._invitation}</div><pre style="user-select:all;'
                "white-space:pre-wrap;word-break:normal;margin:.3em 0;padding:.6em;background:#8881;"
                'border:1px solid #8886">'
                f"{escape(self.call)}</pre>"
            )
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="max-width:60em;line-height:1.45;'
            f'overflow-wrap:anywhere">{"".join(parts)}</div>'
        )

    @property
    def _invitation(self) -> str:
        return PASTE_TO_MEND if self.stops else PASTE


def call_to_paste(settings: dict[str, Any], findings: list[Finding]) -> str:
    """Return a call of `open_project` that mends each STOP, with what each warning offers as a comment."""
    offered = []
    for finding in findings:
        if finding.stops:
            settings = settings | finding.setting
        else:
            offered += [
                f"    # {name}={literal(value)},"
                for name, value in finding.setting.items()
                if name not in settings
            ]
    lines = [_argument(name, value) for name, value in settings.items()]
    if offered:
        lines += ["    # To follow a warning, remove the # that starts its line:", *offered]
    return "\n".join(["# Your table: open it", "project = open_project(", *lines, ")"])


def _argument(name: str, value: Any) -> str:
    line = f"    {name}={literal(value)},"
    if len(line) <= WIDTH - 20 or not isinstance(value, list):
        return line
    return "\n".join([f"    {name}=[", wrapped(literal(value)[1:-1] + ",", " " * 8, WIDTH - 20), "    ],"])


def _mark(finding: Finding) -> str:
    return "STOP:" if finding.stops else "Warning:"


def _plain_table(lines: list[Line]) -> str:
    """Return the table as plain text. A long name gets a line to itself."""
    width = max(len(line.column) for line in lines if len(line.column) <= 24)
    kinds = max(len(line.kind) for line in lines)
    printed = []
    for column, kind, gaps, done in lines:
        if len(column) > width:
            printed.append(column)
            column = ""
        printed.append(wrapped(done, f"{column:{width}}  {kind:{kinds}}  {gaps:>6}  "))
    return "\n".join(printed)


def _html_table(lines: list[Line]) -> str:
    """Return the table as HTML. Every style is stated, since JupyterLab and Colab each have their own."""

    def row(line: Line, tag: str, colour: str) -> str:
        cells = (
            f'<{tag} style="text-align:{side};vertical-align:top;padding:.25em .6em;max-width:none;{more}">'
            f"{escape(text)}</{tag}>"
            for text, side, more in zip(line, ("left", "left", "right", "left"), _CELL_STYLES, strict=True)
        )
        return f'<tr style="background:{colour};border-bottom:1px solid #8884">{"".join(cells)}</tr>'

    tints = {"Left out": f"{AMBER}26", "The target": f"{BLUE}33"}
    body = (row(line, "td", tints.get(line.done.partition(":")[0], "none")) for line in lines)
    return (
        '<table style="table-layout:auto;border-collapse:collapse;width:100%;margin:.6em 0;'
        'font-size:inherit">'
        f"<thead>{row(Line(*HEADINGS), 'th', 'none')}</thead><tbody>{''.join(body)}</tbody></table>"
    )


def _box(html: str, colour: str) -> str:
    style = f"margin:.4em 0;padding:.5em .9em;border-left:5px solid {colour};background:{colour}1f"
    return f'<div style="{style}">{html}</div>'
