"""A distant server gets all its frames; a browser that cannot keep up gets fewer.

These ask the kernel's clock what it has decided. The benchmarks count the frames that are painted.
"""

import pytest

from .jupyter import Notebook
from .proxy import Proxy

SET_UP = "import verlet_nb as vn"
CELL = "view = vn.View(vn.Pendulum())\nclock = view._front.clock\nview"
# Every frame now takes the page a tenth of a second.
OVERLOAD = """() => {
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...args) {
    const until = performance.now() + (window.relieved || this.canvas.isConnected ? 0 : 100);
    while (performance.now() < until);
    return clear.apply(this, args);
  };
}"""


@pytest.fixture(scope="module")
def distant(server, browser):
    with Proxy(server) as proxy, Notebook(server, browser, [SET_UP, ""], through=proxy) as notebook:
        notebook.run(0)
        yield proxy, notebook


def at_full_rate(notebook, round_trip):
    notebook.until(f"{round_trip} <= clock.round_trip < 9 and clock.ping.value > 8", 60)
    notebook.until("clock.interval == 1 / 30", 60)
    notebook.moves()


@pytest.mark.parametrize("round_trip", [0.15, 0.3])
def test_a_long_round_trip_is_not_taken_for_overload(distant, round_trip):
    proxy, notebook = distant
    proxy.round_trip = round_trip
    notebook.show(CELL)
    at_full_rate(notebook, round_trip)


def test_a_network_that_becomes_slow_is_measured_again(distant):
    proxy, notebook = distant
    proxy.round_trip = 0
    notebook.show(CELL)
    at_full_rate(notebook, 0)
    proxy.round_trip = 0.3
    at_full_rate(notebook, 0.3)


@pytest.mark.long
def test_an_overloaded_browser_is_not_flooded(distant):
    proxy, notebook = distant
    proxy.round_trip = 0.15
    notebook.show(CELL)
    at_full_rate(notebook, 0.15)
    notebook.page.evaluate(OVERLOAD)
    notebook.until("clock.interval > 0.09", 60)
    notebook.sleep(5)
    shown = float(notebook.page.locator(".vn-time").inner_text().split()[2])
    assert notebook.python("view.model.time") - shown < 3  # unchecked, it would be over 10 s behind
    notebook.page.evaluate("window.relieved = true")
    at_full_rate(notebook, 0.15)
