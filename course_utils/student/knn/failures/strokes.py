"""The lines that these widgets share, and their keys for a legend."""

from ...widgets.chart import icon

INK = "var(--ink)"


def solid(colour: str, width: float = 2.5) -> str:
    """Return the SVG attributes of a solid line."""
    return f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"'


def dashed(colour: str, width: float = 2) -> str:
    """Return the SVG attributes of a dashed line."""
    return f'{solid(colour, width)} stroke-dasharray="6 4"'


def line_key(attributes: str, name: str) -> str:
    """Return a legend's entry for a line with these attributes."""
    return icon(f'<path {attributes} d="M-9,0H9"/>') + name
