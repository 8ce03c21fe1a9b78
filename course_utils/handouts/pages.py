"""Fill in a hand-out's template. It looks like the feedback pages, and is as safe."""

from pathlib import Path
from typing import Any

from ..course.master import Master
from ..reports.pages import environment

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **values: Any) -> str:
    return environment(TEMPLATES).get_template(template).render(values)


def title_of(master: Master) -> str:
    return next((heading.title for heading in master.headings if heading.level == 1), master.assignment)
