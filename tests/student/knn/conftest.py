import json
import os

import nbformat
import pytest

from tests.conftest import ROOT
from tests.jupyterlab import jupyterlab, run_all


@pytest.fixture(scope="session")
def run_in_lab(browser, tmp_path_factory):
    """Run a notebook in the one JupyterLab that these tests share. A kernel "colab" has Colab's versions."""
    folder = tmp_path_factory.mktemp("lab")
    argv = [os.environ.get("COLAB_PYTHON", ""), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (spec := folder / "kernels" / "colab").mkdir(parents=True)
    (spec / "kernel.json").write_text(
        json.dumps({"argv": argv, "display_name": "Colab", "language": "python"})
    )

    with jupyterlab(folder, env={"PYTHONPATH": str(ROOT), "JUPYTER_PATH": str(folder)}) as lab:

        def run(cells, kernel="python3"):
            name, metadata = (
                f"{len(lab.pages)}.ipynb",
                {"kernelspec": {"name": kernel, "display_name": kernel}},
            )
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), folder / name)
            page = lab.open(browser, name, height=720)
            run_all(page)
            return page

        yield run
