"""Make a student's text and outputs inert, since Formgrader shows them on the instructor's own server."""

import base64
import binascii
import hashlib
import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ..intake.submission import as_text

MAX_PICTURE_CHARACTERS = 2_000_000
MAX_SAVED_OUTPUTS = 30
MAX_MARKDOWN_CHARACTERS = 50_000
MAX_FORMULA_CHARACTERS = 2_000
_MACRO = re.compile(r"\\(\w*(command|environment|def)|let|DeclareMathOperator)\b")  # could expand without end
_MATHML = re.compile(
    "math|mrow|mi|mn|mo|mtext|mspace|mfrac|msqrt|mroot|msub|msup|msubsup|munder|mover|munderover|mtable|mtr|mtd"
)
_SETTINGS = re.compile(
    r"(display|displaystyle|mathvariant|stretchy|fence|accent|form)=[a-z-]+|linethickness=0|width=\d(\.\d+)?em"
)
_FIXED_TAGS = {
    "heading_open": "<p><strong>",  # a student's headings are no part of the page's outline
    "heading_close": "</strong></p>",
    "table_open": '<table class="table table-bordered table-condensed">',  # Formgrader's styles
    "th_open": "<th>",  # alignment needs a style attribute, which our pages forbid
    "td_open": "<td>",
}


def inert_html(text: str) -> str:
    """Return typed Markdown as HTML that loads nothing and runs nothing.

    Emphasis, lists, tables, code and maths are drawn. HTML, links and pictures stay the text that was typed.
    """
    return str(_markdown.render(text))


def policy_hash(text: str) -> str:
    """Return the hash by which a Content-Security-Policy allows our own script or style, and no other."""
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def inert_markdown(text: str) -> str:
    """Return typed Markdown as inert HTML that can stand in a notebook's Markdown cell."""
    return _on_one_line(inert_html(text[:MAX_MARKDOWN_CHARACTERS]), text)


def inert_text(text: str) -> str:
    """Return text as inert HTML that shows every character as it is, for quoting code or a run."""
    shown = html.escape(text[:MAX_MARKDOWN_CHARACTERS])
    return _on_one_line(f'<span style="white-space: pre-wrap">{shown}</span>', text)


def text_output(text: str) -> dict[str, Any]:
    """Return text as a notebook output, without colour codes or control characters."""
    plain = re.sub(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f]", "", as_text(text))
    return {"output_type": "stream", "name": "stdout", "text": plain}


def picture_outputs(encoded: str) -> list[dict[str, Any]]:
    """Return a PNG as outputs, or a note for anything else. Encoding it again leaves no room for markup."""
    try:
        picture = base64.b64decode(encoded) if len(encoded) <= MAX_PICTURE_CHARACTERS else b""
    except (binascii.Error, ValueError):
        picture = b""
    if not picture.startswith(b"\x89PNG\r\n\x1a\n"):
        return [text_output("[A picture that is too large, or is not a PNG, is left out.]\n")]
    data = {"image/png": base64.b64encode(picture).decode()}
    return [{"output_type": "display_data", "metadata": {}, "data": data}]


def saved_outputs(outputs: list[Any], most_text: int) -> list[dict[str, Any]]:
    """Return only the pictures and the plain text of a cell's saved outputs, cut to size."""
    kept = []
    for output in outputs[:MAX_SAVED_OUTPUTS]:
        match output:
            case {"data": {"image/png": picture}}:
                kept += picture_outputs(as_text(picture))
            case {"data": {"text/plain": text}} | {"text": text} | {"evalue": text}:
                kept.append(text_output(as_text(text)[:most_text].rstrip("\n") + "\n"))
    return kept


def _on_one_line(markup: str, text: str) -> str:
    """Return the HTML of `text` on one line that Markdown passes through and MathJax leaves alone."""
    markup = re.sub(r"[\n\r$\\`\[\u2028\u2029\x0b\x0c\x85]", lambda found: f"&#{ord(found[0])};", markup)
    cut = "<p>[The rest is left out.]</p>" if len(text) > MAX_MARKDOWN_CHARACTERS else ""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}{cut}</div>'


def _formula(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """Return a formula as MathML, which a browser draws by itself, or as typed if it cannot be converted."""
    from latex2mathml.converter import convert_to_element  # slow to load, and seldom needed

    latex, signs = tokens[at].content, tokens[at].markup
    typed = f"<code>{html.escape(signs + latex + signs)}</code>"
    if len(latex) > MAX_FORMULA_CHARACTERS or _MACRO.search(latex):
        return typed
    try:
        formula = convert_to_element(latex, display="inline" if signs == "$" else "block")
        for element in formula.iter():
            if not _MATHML.fullmatch(element.tag):
                element.tag = "mrow"
            element.attrib = {k: v for k, v in element.attrib.items() if _SETTINGS.fullmatch(f"{k}={v}")}
            if element.text:
                element.text = html.unescape(element.text)  # the converter spells symbols as entities
        return ElementTree.tostring(formula, "unicode", short_empty_elements=False)
    except Exception:  # its errors have no common base, and half-typed LaTeX raises built-in ones too
        return typed


def _always(tag: str) -> Any:
    """Return a render rule that writes this tag, whatever the token."""
    return lambda *_: tag


def _make_renderer() -> MarkdownIt:
    """Return a Markdown renderer that knows only the harmless rules."""
    markdown = MarkdownIt("zero", {"breaks": True})
    markdown.enable(["backticks", "blockquote", "code", "emphasis", "escape", "fence", "heading", "list"])
    markdown.enable(["newline", "strikethrough", "table"])
    # `$5 and $10` is money, not maths.
    markdown.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    for rule in ("math_inline", "math_inline_double", "math_block"):
        markdown.add_render_rule(rule, _formula)
    for rule, tag in _FIXED_TAGS.items():
        markdown.add_render_rule(rule, _always(tag))
    return markdown


_markdown = _make_renderer()
