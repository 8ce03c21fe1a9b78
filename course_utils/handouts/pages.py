"""Fill in a hand-out's template. It looks like the feedback pages, and is as safe."""

from pathlib import Path
from typing import Any

from ..reports.pages import environment

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **values: Any) -> str:
    return environment(TEMPLATES).get_template(template).render(values)
