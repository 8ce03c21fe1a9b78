"""Essays and comments are rendered, and inert."""

import pytest

from course_utils.grading.harmless_output import inert_markdown, inert_text
from course_utils.reports.feedback import feedback_page
from tests.reports.made_up import Page, essay, student

TYPED = "**Bold**, $\\frac{1}{n}$\n\n| K | error |\n|:-|-:|\n| 11 | 0.048 |"


def pages(text):
    """As an essay, as a comment, and in Formgrader."""
    items = essay(1, text), essay(1, "", comment=text)
    return [
        *(Page(feedback_page("T", student(1, item))) for item in items),
        Page("<body>" + inert_markdown(text)),
    ]


def test_markdown_maths_and_tables_are_rendered():
    for page in pages(TYPED):
        assert {"strong", "mfrac", "td"} <= set(page.tags) and "style" not in page.attributes
        assert "Bold," in page.text and "11 0.048" in page.text


@pytest.mark.parametrize(
    "text",
    [
        "$\\text{<script>f()</script>}$",
        "$\\text{&lt;img src=x onerror=f()&gt;}$",
        "$\\href{javascript:f()}{x} \\style{color:red}{x} \\class{a}{x} \\includegraphics{x.png}$",
        '$\\color{" onclick="f()}{x}$',
        "$$\n</math><img src=x>\n$$ (<script>)",
        '```" onclick="f()\nx\n```',
        "[a](javascript:f()) ![b](x.png) <https://example.invalid>",
    ],
)
def test_nothing_is_loaded_or_run(text):
    for page in pages(text):
        assert not {"script", "img", "mglyph"} & set(page.tags)
        assert not [name for name in page.attributes if name.startswith(("on", "src", "style", "mathcolor"))]
    assert "href" not in page.attributes  # a feedback page has links of its own


@pytest.mark.parametrize("text", ["It costs $5 and $10.", "$x^$", "$\\newcommand{\\a}{\\a\\a}\\a$"])
def test_what_is_not_maths_stays_as_typed(text):
    assert all(text in page.text for page in pages(text))


def test_code_and_a_doubt_stay_text():
    code = "# a *b* `c` <i>$d$</i>"
    assert code in Page(feedback_page("T", student(1, essay(1, code)), {"why"})).text
    assert Page("<body>" + inert_text(code)).text == code
