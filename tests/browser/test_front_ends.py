"""The lessons in JupyterLab and Notebook 7, the projector page, and an exported web page."""

import pytest

import verlet_nb as vn
from verlet_nb.course import lessons

from .jupyter import Notebook, Server, wait_for


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_the_first_lesson_swings_a_rope(server, browser, app):
    with Notebook(server, browser, lessons.names()[0], app) as notebook:
        notebook.run_first_view()
        notebook.moves()
        assert notebook.page.locator(".jp-RenderedText[data-mime-type$='stderr']").count() == 0


def test_the_projector_shows_the_gallery_large_and_without_code(browser, tmp_path):
    with Server(tmp_path, "--projector") as server, browser.new_context() as context:
        page, seen = context.new_page(), set()
        page.goto(server.url)
        page.get_by_label("scene").select_option("Pendulum", timeout=90_000)
        label = page.locator(".widget-label", has_text="angle (°)")
        assert label.evaluate("part => parseFloat(getComputedStyle(part).fontSize)") >= 20
        canvas = page.locator(".vn-stage canvas")
        wait_for(lambda: seen.add(canvas.evaluate("c => c.toDataURL()")) or len(seen) > 5)
        assert "import" not in page.locator("body").inner_text()


def test_an_exported_page_plays_by_itself(browser, tmp_path):
    vn.animate(vn.Rope(), tmp_path / "rope.html", seconds=0.5, width=200)
    with browser.new_context(offline=True) as context:
        page, seen = context.new_page(), set()
        page.goto((tmp_path / "rope.html").as_uri())
        wait_for(lambda: seen.add(page.locator("img").get_attribute("src")) or len(seen) > 5)
        page.get_by_role("button", name="Pause").click()
        page.get_by_role("button", name="Play").wait_for()
        assert page.locator("img").evaluate("image => image.naturalWidth") == 200
