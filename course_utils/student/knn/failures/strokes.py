"""The lines that these widgets share, and their keys for a legend."""

from ...widgets.chart import icon

INK = "var(--ink)"


def solid(colour: str, width: float = 2.5) -> str:
    return f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'


def dashed(colour: str, width: float = 2) -> str:
    return f'{solid(colour, width)} stroke-dasharray="6 4"'


def line_key(attributes: str, name: str) -> str:
    return icon(f'<path {attributes} d="M-9,0H9"/>') + name
