"""Markdown and maths that somebody typed, as HTML that loads nothing and runs nothing."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

MAX_FORMULA_CHARACTERS = 2_000
_MACRO = re.compile(r"\\(\w*(command|environment|def)|let|DeclareMathOperator)\b")  # could expand without end
_MATHML = re.compile(
    "math|mrow|mi|mn|mo|mtext|mspace|mfrac|msqrt|mroot|msub|msup|msubsup|munder|mover|munderover|mtable|mtr|mtd"
)
_SETTINGS = re.compile(
    r"(display|displaystyle|mathvariant|stretchy|fence|accent|form)=[a-z-]+|linethickness=0|width=\d(\.\d+)?em"
)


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
