"""A lesson in Notebook 7, the projector page, and an exported web page."""

import verlet_nb as vn
from verlet_nb.course import lessons

from .jupyter import Notebook, Server, wait_for


def test_notebook_7_plays_a_lesson_400_pixels_wide_and_in_the_dark(server, browser):
    phone = {"viewport": {"width": 400, "height": 900}}
    with Notebook(server, browser, lessons.names()[3], "notebook", **phone) as narrow:
        narrow.run_first_view()
        narrow.moves()
        edges = narrow.page.locator(".vn-view *:visible").evaluate_all(
            """parts => parts.filter(part => !part.closest(".noUi-base"))
                 .map(part => part.getBoundingClientRect().right)"""
        )
        assert max(edges) <= 400 and narrow.canvas().bounding_box()["width"] > 280
        narrow.command("apputils:change-theme", theme="JupyterLab Dark")
        for part in (".vn-time", ".vn-controls .widget-label", ".vn-controls .widget-readout"):
            color = f"getComputedStyle(document.querySelector('{part}')).color"
            narrow.page.wait_for_function(f"{color}.includes('255, 255, 255')")
        narrow.command("apputils:change-theme", theme="JupyterLab Light")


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
