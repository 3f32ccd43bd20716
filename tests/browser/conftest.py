import pytest

from ..models import IN_CI
from .jupyter import Notebook, Server, chromium, find_chromium


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        why = "no Chromium or Chrome is on the PATH; install one, or set VERLET_NB_CHROMIUM"
        (pytest.fail if IN_CI else pytest.skip)(why)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("jupyter")) as started:
        yield started


@pytest.fixture(scope="module")
def shared_notebook(server, browser):
    with Notebook(server, browser, ["import verlet_nb as vn", ""], has_touch=True) as notebook:
        notebook.run(0)
        yield notebook


@pytest.fixture
def show(shared_notebook):
    """Runs code that ends in a view. Tests share one page, since opening it takes seconds."""

    def run(code):
        shared_notebook.show(code)
        return shared_notebook

    yield run
    shared_notebook.page.mouse.up()
    errors, shared_notebook.errors[:] = list(shared_notebook.errors), []
    assert not errors
