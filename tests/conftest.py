import signal

import pytest
from matplotlib import pyplot

import verlet_nb as vn
from verlet_nb.cli import warmup
from verlet_nb.core.jit import native

pyplot.switch_backend("Agg")
UNCOMPILED = 5  # s of the processor that a test gets without Numba: some would take hours


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays on one worker. So do all browser tests: two playing views starve each other."""
    for item in items:
        file = item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group("browser" if "/browser/" in file else file))


def give_up(_, frame):
    """Only in our own code: in a library's finalizer, the skip would be lost."""
    if frame.f_globals.get("__name__", "").startswith("verlet_nb"):
        pytest.skip("it takes too long without Numba")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    if native.wanted() or not hasattr(signal, "setitimer"):
        return (yield)
    signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, UNCOMPILED, 0.01)
    try:
        return (yield)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


@pytest.fixture(scope="session", autouse=True)
def compiled_once():
    """Fill Numba's cache first, so that the tests run compiled. And check that it was enough."""
    warmup.main()
    yield
    if native.wanted():
        counts = {loop.__name__: len(fast.signatures) for loop, fast in native.loaded.items()}
        assert set(counts.values()) == {1}, "a user would wait while a second type is compiled"


@pytest.fixture(autouse=True)
def no_figures_left_open():
    yield
    pyplot.close("all")


@pytest.fixture
def speak():
    """`vn.set_language`, for one test."""
    yield vn.set_language
    vn.set_language("en")
