"""Make a student's text and outputs inert, since Formgrader shows them on the instructor's own server."""

import base64
import binascii
import html
import re
from collections.abc import Sequence
from html import escape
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


def inert_html(text: str) -> str:
    """Emphasis, lists, tables, code and maths. HTML, links and pictures stay the text that was typed."""
    return str(_markdown.render(text))


def _formula(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """MathML, which a browser draws by itself. What cannot be converted is shown as it was typed."""
    from latex2mathml.converter import convert_to_element  # slow to load, and seldom needed

    latex, signs = tokens[at].content, tokens[at].markup
    typed = f"<code>{html.escape(signs + latex + signs)}</code>"
    if len(latex) > MAX_FORMULA_CHARACTERS or _MACRO.search(latex):
        return typed
    try:
        formula = convert_to_element(latex, display="inline" if signs == "$" else "block")
        for element in formula.iter():
            element.tag = element.tag if _MATHML.fullmatch(element.tag) else "mrow"
            element.attrib = {k: v for k, v in element.attrib.items() if _SETTINGS.fullmatch(f"{k}={v}")}
            element.text = element.text and html.unescape(element.text)  # it spells symbols as entities
        return ElementTree.tostring(formula, "unicode", short_empty_elements=False)
    except Exception:  # its errors have no common base, and half-typed LaTeX raises built-in ones too
        return typed


def _always(tag: str) -> Any:
    return lambda *_: tag


_markdown = MarkdownIt("zero", {"breaks": True})
_markdown.enable(["backticks", "blockquote", "code", "emphasis", "escape", "fence", "heading", "list"])
_markdown.enable(["newline", "strikethrough", "table"])
# `$5 and $10` is money, not maths.
_markdown.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)
for _rule, _render in {
    **dict.fromkeys(["math_inline", "math_inline_double", "math_block"], _formula),
    "heading_open": _always("<p><strong>"),  # theirs are no part of the page's outline
    "heading_close": _always("</strong></p>"),
    "table_open": _always('<table class="table table-bordered table-condensed">'),  # Formgrader's styles
    "th_open": _always("<th>"),  # alignment needs a style attribute, which our pages forbid
    "td_open": _always("<td>"),
}.items():
    _markdown.add_render_rule(_rule, _render)
