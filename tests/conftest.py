import pytest
from matplotlib import pyplot

from verlet_nb.cli import warmup

pyplot.switch_backend("Agg")


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    """Fill Numba's cache first, or every kernel that a test starts would set about it too."""
    warmup.main()


@pytest.fixture(autouse=True)
def no_figures_left_open():
    yield
    pyplot.close("all")
