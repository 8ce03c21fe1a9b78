"""Make a student's text and outputs inert, since Formgrader shows them on the instructor's own server."""

import base64
import binascii
import re
from html import escape
from typing import Any

from ..intake.submission import as_text
from .inert_html import inert_html

MAX_PICTURE_CHARACTERS = 2_000_000
MAX_SAVED_OUTPUTS = 30
MAX_MARKDOWN_CHARACTERS = 50_000


def inert_markdown(text: str) -> str:
    return _on_one_line(inert_html(text[:MAX_MARKDOWN_CHARACTERS]), text)


def inert_text(text: str) -> str:
    """Every character as it is, for what quotes code or a run."""
    shown = escape(text[:MAX_MARKDOWN_CHARACTERS])
    return _on_one_line(f'<span style="white-space: pre-wrap">{shown}</span>', text)


def _on_one_line(html: str, text: str) -> str:
    """So that a Markdown renderer passes it through, and MathJax leaves it alone."""
    html = re.sub(r"[\n\r$\\`\[\u2028\u2029\x0b\x0c\x85]", lambda found: f"&#{ord(found[0])};", html)
    cut = "<p>[The rest is left out.]</p>" if len(text) > MAX_MARKDOWN_CHARACTERS else ""
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}{cut}</div>'


def text_output(text: str) -> dict[str, Any]:
    plain = re.sub(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f]", "", as_text(text))
    return {"output_type": "stream", "name": "stdout", "text": plain}


def picture_outputs(encoded: str) -> list[dict[str, Any]]:
    """Nothing unless it is a PNG. Encoding it again leaves no room for markup."""
    try:
        picture = base64.b64decode(encoded) if len(encoded) <= MAX_PICTURE_CHARACTERS else b""
    except (binascii.Error, ValueError):
        picture = b""
    if not picture.startswith(b"\x89PNG\r\n\x1a\n"):
        return [text_output("[A picture that is too large, or is not a PNG, is left out.]\n")]
    return [
        {
            "output_type": "display_data",
            "metadata": {},
            "data": {"image/png": base64.b64encode(picture).decode()},
        }
    ]


def saved_outputs(outputs: list[Any], most_text: int) -> list[dict[str, Any]]:
    kept = []
    for output in outputs[:MAX_SAVED_OUTPUTS]:
        match output:
            case {"data": {"image/png": picture}}:
                kept += picture_outputs(as_text(picture))
            case {"data": {"text/plain": text}} | {"text": text} | {"evalue": text}:
                kept.append(text_output(as_text(text)[:most_text].rstrip("\n") + "\n"))
    return kept
