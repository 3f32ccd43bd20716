"""A view plays while someone looks at it, and at no other time."""

import re

import pytest
from playwright.sync_api import expect

from .jupyter import Notebook, Server, wait_for

# Every view that is made is kept, so that a hidden loop would show as a clock that moves.
SET_UP = "import verlet_nb as vn\nviews = []"
# These tests ask when it plays, not how it looks. A coarse canvas spares the browser much work.
SET_UP += "\nfrom verlet_nb.live import stage\nstage.FULL = 240"
CELL = "view = vn.View(vn.Rope())\nviews.append(view)\nview"
PRESENT = "from base64 import b64encode\npng = view._front.png(view._front.stills[0].comment)"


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
    timers = "[i for i, view in enumerate(views) if view._front.clock._timer]"
    notebook.until(f"{timers} == {list(numbers)}")


def test_reruns_clearing_and_closing_leave_no_loop(show):
    notebook = show(f"{SET_UP}\n{CELL}")
    notebook.show(CELL)
    for _ in range(8):
        notebook.run(1)
    only(notebook, 9)
    notebook.command("notebook:clear-cell-output")
    only(notebook)
    notebook.run(1)
    only(notebook, 10)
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

    def plays(here, far):
        notebook.canvas(here).scroll_into_view_if_needed()  # the views above it may still grow
        return here in (now := running(notebook)) and far not in now

    wait_for(lambda: plays(3, 0))
    wait_for(lambda: plays(0, 3))


def scroll_away(notebook, page):
    page.locator(".jp-Notebook .jp-Cell").last.evaluate("cell => cell.scrollIntoView()")
    expect(page.locator(".jp-Notebook .vn-view")).not_to_be_in_viewport()
    notebook.sleep(4)  # longer than a display is remembered


@pytest.mark.long
def test_it_plays_while_any_of_its_displays_is_in_sight(server, browser):
    with Notebook(server, browser, [SET_UP, CELL, "#\n" * 80, "#\n" * 80]) as notebook:
        notebook.run(0)
        notebook.run(1)
        notebook.moves()
        notebook.command("docmanager:save")
        with notebook.context.new_page() as other:
            other.goto(server.address(notebook.name))
            other.locator(".vn-view[data-ready]").wait_for(timeout=90_000)
            scroll_away(notebook, other)
            notebook.moves()
        scroll_away(notebook, notebook.page)
        only(notebook)
        notebook.command("notebook:create-output-view")
        canvas, seen = notebook.page.locator(".jp-LinkedOutputView .vn-model canvas"), set()
        canvas.wait_for()
        scroll_away(notebook, notebook.page)
        wait_for(lambda: seen.add(canvas.evaluate("c => c.toDataURL()")) or len(seen) > 5)


def test_a_saved_view_with_a_new_kernel_says_to_run_its_cell(notebook):
    notebook.command("docmanager:save")
    notebook.page.goto("about:blank")
    notebook.server.end_kernel(notebook.name)
    notebook.page.goto(notebook.server.address(notebook.name))
    still = notebook.page.locator(".jp-RenderedImage")
    still.locator("img").wait_for()
    note = "part => getComputedStyle(part, '::after').content"
    wait_for(lambda: "run the cells" in still.evaluate(note), pause=notebook.sleep)
    assert not notebook.page.get_by_text("model not found").is_visible()
    notebook.ready()
    notebook.command("notebook:run-all-cells")
    notebook.moves()
    assert not still.is_visible()
    notebook._await("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()", None)
    still.locator("img").wait_for()
    assert not notebook.page.locator(".vn-view").is_visible()


@pytest.mark.long
def test_a_busy_kernel_and_a_stopped_server_are_announced(browser, tmp_path):
    with Server(tmp_path) as server, Notebook(server, browser, [SET_UP, CELL]) as notebook:
        notebook.command("notebook:run-all-cells")
        notebook.moves()
        stage = notebook.page.locator(".vn-notices")
        notebook.python("0", "import asyncio, time; loop = asyncio.get_running_loop()")
        notebook.python("0", "loop.call_later(0.5, time.sleep, 7)")
        expect(stage).to_have_attribute("data-silence", re.compile("busy"), timeout=30_000)
        expect(stage).not_to_have_attribute("data-silence", re.compile(""), timeout=30_000)
        notebook.moves()
        server.process.terminate()
        expect(stage).to_have_attribute("data-silence", re.compile("server has"), timeout=30_000)
        button = notebook.page.locator(".vn-play")
        assert button.evaluate("b => getComputedStyle(b, '::after').content") == '"Stopped"'


def test_the_still_is_of_the_last_pause_and_survives_the_dialog_that_exports_html(notebook):
    page, still = notebook.page, notebook.page.locator(".jp-RenderedImage img")
    first = still.get_attribute("src")
    notebook.press("Pause")
    wait_for(lambda: still.get_attribute("src") != first, pause=notebook.sleep)
    assert not still.is_visible()
    paused = still.get_attribute("src")
    assert paused.endswith(notebook.python("b64encode(png).decode()", PRESENT))
    pytest.importorskip("jupyterlab", "4.7")  # JupyterLab 4.2 has no such dialog
    notebook.command("docmanager:save")
    page.evaluate("void jupyterapp.commands.execute('notebook:export-to-format', {format: 'html'})")
    dialog = page.locator(".jp-Dialog")
    expect(dialog.get_by_role("checkbox")).to_be_checked()  # it is "Sanitize"
    with page.expect_download(timeout=90_000) as event:
        dialog.locator(".jp-mod-accept").click()
    with notebook.context.new_page() as exported:
        exported.route("**/*", lambda route: route.abort())  # it names scripts on other hosts
        exported.set_content(event.value.path().read_text(encoding="utf-8"))
        image = exported.locator(".jp-OutputArea img")
        assert image.is_visible() and image.get_attribute("src").strip() == paused
        assert len("".join(exported.locator(".jp-OutputArea").all_inner_texts())) < 100
