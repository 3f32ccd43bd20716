"""A wheel and a git URL, installed away from the checkout, each open the lessons."""

import subprocess
import sys

import pytest

from ..models import ROOT
from .jupyter import Notebook, Server

OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check"]


def pip(*arguments):
    command = [sys.executable, "-m", "pip", *map(str, arguments), *OFFLINE]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_an_install_opens_the_first_lesson(browser, tmp_path, source):
    if source == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy of the project is no git repository")
    site = tmp_path / "site"
    pip("install", "--target", site, package)
    environment = {"PYTHONPATH": str(site), "VERLET_NB_NUMBA": "0"}  # as with no `fast` extra
    with Server(tmp_path, env=environment) as server:
        assert len(list(server.folder.glob("*.ipynb"))) == 12
        with Notebook(server, browser, "00_start_here.ipynb") as notebook:
            (opener,) = tmp_path.glob("_RUNTIME/jpserver-file-to-run-*-open.html")
            assert "lab/tree/00_start_here.ipynb" in opener.read_text()  # what a browser is sent to
            notebook.run_first_view()
            notebook.moves()
            assert notebook.python("vn.__file__").startswith(str(site))
