"""Put the page together as one file, which may run its own script and load nothing."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

FOLDER = Path(__file__).with_name("page")
# They become one script, in this order. `store` is the server's or the shared file's.
SCRIPTS = "dom {store} state saving outputs comments view actions search group rubric keys start"


def html_page(assignment: str, shared: dict[str, Any] | None = None) -> str:
    """With `shared` data it needs no server."""
    store = "store_in_browser" if shared else "store_on_server"
    script = "\n".join(
        (FOLDER / f"{name.format(store=store)}.js").read_text("utf-8") for name in SCRIPTS.split()
    )
    style = (FOLDER / "style.css").read_text("utf-8")
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'" + ("" if shared else "; connect-src 'self'")
    )
    template = Environment(loader=FileSystemLoader(FOLDER), autoescape=True).get_template("page.html")
    return template.render(
        assignment=assignment, shared=shared, policy=policy, script=Markup(script), style=Markup(style)
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
