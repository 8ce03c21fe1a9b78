"""A real JupyterLab on loopback, apart from the user's settings, and the steps to drive it.

with jupyterlab(folder, theme="dark") as lab:
    page = lab.open(browser, "lesson.ipynb")
    run_all(page)
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

PATIENCE = 120  # seconds


@dataclass
class Lab:
    address: str
    token: str
    pages: list = field(default_factory=list)

    def visit(self, browser, path, width=1280, height=900):
        """A new page at any path of the server, such as "formgrader"."""
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE * 1000)
        self.pages.append(page)
        page.goto(f"{self.address}{path}{'&' if '?' in path else '?'}token={self.token}")
        return page

    def open(self, browser, notebook, **size):
        """A new page showing the notebook (a path within the folder), once its kernel is ready."""
        workspace = f"lab/workspaces/page-{len(self.pages)}"
        page = self.visit(browser, f"{workspace}/tree/{quote(str(notebook))}", **size)
        _wait_until_ready(page)
        return page


def _wait_until_ready(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    page.evaluate("jupyterapp.shell.collapseLeft()")


@contextmanager
def opened(page, notebook):
    """Show a notebook in a page that is already loaded. Afterwards it is gone, with its kernel."""
    panel = page.evaluate_handle("path => jupyterapp.commands.execute('docmanager:open', {path})", notebook)
    try:
        _wait_until_ready(page)
        yield
    finally:
        panel.evaluate("async panel => { await panel.sessionContext.shutdown(); panel.dispose() }")
        page.locator(".jp-NotebookPanel").wait_for(state="detached")


def command(page, name):
    """Run a JupyterLab command, such as "docmanager:save", and wait for it."""
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


def run_all(page):
    """Run All Cells, and wait until the last has finished or one has failed."""
    command(page, "notebook:run-all-cells")


def errors(page):
    """The text of each traceback and warning on the page."""
    return page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()


@contextmanager
def jupyterlab(folder, theme="light", python=sys.executable, env=None):
    """Serve `folder`. `theme` is "light" or "dark", kernels run on `python`, and `env` adds variables."""
    with tempfile.TemporaryDirectory() as scratch:
        home, token = Path(scratch), secrets.token_hex(16)
        _configure(home, theme, python)
        places = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_PATH": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        variables = {
            "COURSE_DATA": str(home / "absent"),
            **os.environ,
            **{name: str(home / place) for name, place in places.items()},
            "JUPYTER_TOKEN": token,
            **(env or {}),
        }
        with (home / "log").open("w") as log:
            arguments = [sys.executable, "-m", "jupyterlab"]
            server = subprocess.Popen(arguments, cwd=folder, env=variables, stdout=log, stderr=log)
        lab = Lab("", token)
        try:
            lab.address = _address(server, home)
            yield lab
        finally:
            try:
                for page in lab.pages:
                    page.close()
            finally:
                server.terminate()
                server.wait(PATIENCE)


def _configure(home, theme, python):
    settings = "settings/@jupyterlab/{}.jupyterlab-settings".format
    contents = {
        "config/jupyter_server_config.json": {
            "ServerApp": {
                "ip": "127.0.0.1",
                "port": 0,
                "allow_root": True,
                "jpserver_extensions": {"jupyter_lsp": False},
            },
            "LabApp": {
                "open_browser": False,
                "expose_app_in_browser": True,
                "news_url": None,
                "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
                "extension_manager": "readonly",
            },
        },
        "data/kernels/python3/kernel.json": {
            "argv": [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"],
            "display_name": "Python 3",
            "language": "python",
        },
        settings("apputils-extension/themes"): {"theme": f"JupyterLab {theme.title()}"},
        settings("apputils-extension/notification"): {"fetchNews": "false", "checkForUpdates": False},
        # Cells out of view stay in the page, where a test can find them.
        settings("notebook-extension/tracker"): {"windowingMode": "none"},
    }
    for name, content in contents.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(content))


def _address(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            return json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
