"""A view plays while someone looks at it, and at no other time."""

import pytest

from .jupyter import Notebook, wait_for

# Every view that is made is kept, so that a hidden loop would show as a clock that moves.
SET_UP = "import verlet_nb as vn\nviews = []"
CELL = "view = vn.View(vn.Rope())\nviews.append(view)\nview"


@pytest.fixture
def notebook(server, browser):
    with Notebook(server, browser, [SET_UP, CELL]) as opened:
        opened.command("notebook:run-all-cells")
        opened.moves()
        yield opened


def running(notebook):
    """The numbers of the views whose models move."""
    times = "[view.model.time for view in views]"
    before = notebook.python(times)
    notebook.sleep(0.5)
    return [i for i, time in enumerate(notebook.python(times)) if time != before[i]]


def only(notebook, *numbers):
    wait_for(lambda: running(notebook) == list(numbers))
    timers = "[i for i, view in enumerate(views) if view._clock._timer]"
    notebook.until(f"{timers} == {list(numbers)}")


def test_reruns_clearing_and_closing_leave_no_loop(show):
    notebook = show(f"views = []\n{CELL}")
    notebook.show(CELL)
    for _ in range(20):
        notebook.run(1)
    only(notebook, 21)
    notebook.command("notebook:clear-cell-output")
    only(notebook)
    notebook.run(1)
    only(notebook, 22)
    notebook.python("0", "view.close()")
    only(notebook)
    assert notebook.page.locator(".vn-view").count() == 0


def test_a_reload_resumes_and_a_closed_tab_stops(notebook):
    notebook.command("docmanager:save")
    notebook.page.reload()
    notebook.ready()
    notebook.moves()
    only(notebook, 0)
    notebook.run(1)  # a new canvas works after a reload too
    only(notebook, 1)
    notebook.moves()

    notebook.python("0", "import asyncio, pathlib")
    report = notebook.server.folder / f"{notebook.name}.times"
    note = f"pathlib.Path({str(report)!r}).open('a').write(f'{{view.model.time}} ')"
    notebook.python(
        "0", f"for t in (3, 5): asyncio.get_running_loop().call_later(t, lambda: {note})"
    )
    notebook.page.close()
    wait_for(lambda: report.exists() and len(report.read_text().split()) == 2)
    assert len(set(report.read_text().split())) == 1


def test_a_stall_causes_no_jump(show):
    notebook = show(f"{SET_UP}\n{CELL}")
    notebook.moves()
    stall = "import time; time.sleep(5); before = view.model.time; start = time.time()"
    notebook.python("0", stall)
    notebook.until("view.model.time > before")
    assert notebook.python("view.model.time - before - (time.time() - start)") < 0.3


def test_only_the_views_on_screen_play(show):
    notebook = show(f"{SET_UP}\nviews = [vn.View(vn.Rope()) for _ in range(4)]\ndisplay(*views)")
    for here, far in ((3, 0), (0, 3)):
        notebook.canvas(here).scroll_into_view_if_needed()
        wait_for(lambda: here in (now := running(notebook)) and far not in now)  # noqa: B023
