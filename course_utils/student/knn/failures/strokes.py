"""The lines that these widgets share, and their keys for a legend."""

from ...widgets.chart import icon

TRUTH = 'fill="none" stroke="var(--ink)" stroke-width="2" stroke-dasharray="6 4"'


def solid(colour: str, width: float = 2.5) -> str:
    return f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'


def line_key(attributes: str, name: str) -> str:
    return icon(f'<path {attributes} d="M-9,0H9"/>') + name
