"""Make a student's text and outputs inert, since Formgrader shows them on the instructor's own server."""

import base64
import binascii
import re
from typing import Any

from markdown_it import MarkdownIt

from ..intake.submission import as_text

MAX_PICTURE_CHARACTERS = 2_000_000
MAX_SAVED_OUTPUTS = 30
MAX_MARKDOWN_CHARACTERS = 50_000

# Emphasis, lists, tables and code, but no HTML, links or pictures.
_markdown = MarkdownIt("zero", {"breaks": True}).enable(
    ["backticks", "blockquote", "code", "emphasis", "escape", "fence", "list", "newline", "table"]
)


def inert_markdown(text: str) -> str:
    """One line of HTML, which a Markdown renderer passes through and MathJax leaves alone."""
    html = _markdown.render(text[:MAX_MARKDOWN_CHARACTERS])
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
