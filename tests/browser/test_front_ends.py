"""A lesson on a laptop and a phone, the projector page, and an exported web page."""

import io
import json
import re

import pytest
from PIL import Image, ImageStat
from playwright.sync_api import expect

import verlet_nb as vn
from verlet_nb.course import lessons
from verlet_nb.scenes.catalog import SCENES

from .jupyter import HANDLE, SPY, Notebook, Server, says, wait_for

# The height in pixels of the smallest letter that is shown, on the page or on a canvas.
SMALLEST = """() => {
  const sizes = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const part = texts.currentNode.parentElement;
    if (texts.currentNode.data.trim() && part.checkVisibility()) {
      sizes.push(parseFloat(getComputedStyle(part).fontSize));
    }
  }
  for (const canvas of document.querySelectorAll("canvas")) {
    const size = lettering[`${canvas.width}×${canvas.height}`];
    if (size && canvas.clientWidth) sizes.push(size * canvas.clientWidth / canvas.width);
  }
  window.lettering = {};
  return Math.min(...sizes);
}"""


def in_sight(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector).first).to_be_in_viewport(ratio=0.995, timeout=20_000)


def lettering(page):
    label = page.locator(".vn-number .widget-label").first
    return label.evaluate("part => parseFloat(getComputedStyle(part).fontSize)")


def smallest_letter(page):
    """Once the view has had time to learn its size."""
    for _ in range(2):
        page.wait_for_timeout(350)
        size = page.evaluate(SMALLEST)
    return size


def tick(page, *names, on=True):
    page.get_by_role("button", name="Show graph").click()
    for name in names:
        page.locator(".vn-graphs").get_by_label(name, exact=True).set_checked(on)
    page.keyboard.press("Escape")


def check_room_for_charts(page, charts):
    """Turn them off and on, with a notice too. `charts` are entries of the graph's menu."""
    picture = page.locator(".vn-model canvas").first
    tick(page, *charts, on=False)
    expect(page.locator(".vn-charts")).to_be_hidden()
    full = picture.bounding_box()["width"]
    tick(page, *charts)
    expect(page.locator(".vn-charts")).to_be_visible()
    page.locator(".vn-view").evaluate("view => view.scrollIntoView({block: 'nearest'})")
    shown = [
        f".vn-chart:visible >> nth={n}" for n in range(page.locator(".vn-chart:visible").count())
    ]
    in_sight(page, *shown)
    page.locator(".vn-number input").first.fill("a lot")
    page.keyboard.press("Enter")
    sliders = range(page.locator(".vn-controls > .vn-slider").count())
    in_sight(
        page, ".vn-warning", ".vn-view", *(f".vn-controls > .vn-slider >> nth={n}" for n in sliders)
    )
    box, notices = picture.bounding_box(), page.locator(".vn-notices").bounding_box()
    assert box["width"] >= 0.75 * full
    assert notices["x"] >= box["x"] + box["width"] or notices["y"] >= box["y"] + box["height"]
    page.locator(".vn-close").click()


CHARTS = {
    "Gas": ["speed histogram", "energy bars", "kinetic"],
    "Rain": ["radius histogram", "drops"],
    "Pendulum": ["angle", "energy", "energy bars"],
}


def test_charts_leave_the_picture_most_of_its_room_in_a_lesson(server, browser):
    laptop = {"viewport": {"width": 1366, "height": 768}}
    with Notebook(server, browser, ["import verlet_nb as vn", ""], **laptop) as lesson:
        lesson.run(0)
        for name, charts in CHARTS.items():
            lesson.show(f"vn.View(vn.{name}())")
            check_room_for_charts(lesson.page, charts)
        lesson.show("vn.View(vn.Pendulum(), vn.Pendulum(length=2))")
        check_room_for_charts(lesson.page, ["angle"])


def test_the_gallery_s_menu_is_in_sight_after_shift_enter(server, browser):
    cells = ["import verlet_nb as vn\nvn.gallery()", "#\n" * 30]
    with Notebook(server, browser, cells, viewport={"width": 1366, "height": 768}) as lesson:
        lesson.page.locator(".jp-Cell .jp-InputPrompt").first.click()
        lesson.page.keyboard.press("Shift+Enter")
        lesson.moves()
        lesson.sleep(2)
        in_sight(lesson.page, ".vn-scenes", ".vn-view")


def test_lesson_0_fits_a_school_laptop_straight_after_shift_enter(server, browser):
    laptop = {"viewport": {"width": 1366, "height": 768}}
    with Notebook(server, browser, lessons.names()[0], **laptop) as lesson:
        lesson.run_first_view()
        sliders = [f".vn-slider >> nth={n}" for n in range(4)]
        in_sight(lesson.page, ".vn-model canvas", ".vn-pause", ".vn-reset", *sliders)
        lesson.moves()
        lesson.number("gravity").fill("a lot")
        lesson.page.keyboard.press("Enter")
        in_sight(lesson.page, ".vn-warning")
        lesson.press("Data")
        in_sight(lesson.page, ".vn-link")


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.long] * (name[:2] != "08")) for name in lessons.names()],
)
def test_each_view_of_a_lesson_lands_whole_on_a_laptop_s_screen(server, browser, name):
    cells = json.loads((server.folder / name).read_bytes())["cells"]
    with Notebook(server, browser, name, viewport={"width": 1366, "height": 768}) as lesson:
        page = lesson.page
        page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for index, cell in enumerate(cells):
            page.keyboard.press("Shift+Enter")
            lesson.python("0")  # which waits for the cell
            code = "".join(cell["source"]) * (cell["cell_type"] == "code")
            if re.search(r"(?m)^vn\.(View|gallery)\(|^view$", code):
                view = f'.jp-Cell[data-windowed-list-index="{index}"] .vn-view'
                in_sight(page, f"{view}[data-ready]")
                lesson.sleep(2)
                in_sight(page, view)
                page.locator(f"{view} .vn-play").click(trial=True)  # nothing lies over it


CUT_OFF = """parts => parts.filter(part => part.scrollWidth > part.clientWidth + 1)
  .map(part => part.textContent)"""


@pytest.mark.parametrize(
    ("code", "menu"), [("es", "Archivo"), pytest.param("zh", "文件", marks=pytest.mark.long)]
)
def test_another_language_fits_the_laptop_too_and_has_its_menus(browser, tmp_path, code, menu):
    laptop = {"viewport": {"width": 1366, "height": 768}}
    with (
        Server(tmp_path, "--language", code) as server,
        Notebook(server, browser, lessons.names()[8], **laptop) as lesson,
    ):
        expect(lesson.page.locator("#jp-MainMenu")).to_contain_text(menu)
        lesson.run_first_view()
        in_sight(lesson.page, ".vn-view[data-ready]")
        words = lesson.page.locator(".vn-view :is(button, .vn-number .widget-label):visible")
        assert words.count() > 12 and words.evaluate_all(CUT_OFF) == []
        icon = "part => getComputedStyle(part, '::before').maskImage"
        assert "svg" in lesson.page.locator(".vn-toolbar [data-value]").first.evaluate(icon)


def test_on_a_phone_the_picture_stays_in_sight_of_every_slider(server, browser):
    phone = {"viewport": {"width": 390, "height": 750}}
    cells = ["import verlet_nb as vn\nvn.View(vn.Rain())", "#\n" * 30]
    with Notebook(server, browser, cells, "notebook", **phone) as narrow:
        narrow.run(0)
        narrow.canvas().wait_for()
        narrow.page.mouse.wheel(0, 1)
        for handle in narrow.page.locator(f".vn-controls {HANDLE}:visible").all():
            handle.evaluate("handle => handle.scrollIntoView({block: 'end'})")
            handle.hover()  # which fails if the picture lies over it
            in_sight(narrow.page, ".vn-model canvas")


@pytest.mark.long
def test_notebook_7_plays_a_lesson_400_pixels_wide_and_in_the_dark(server, browser):
    phone = {"viewport": {"width": 400, "height": 900}}
    with Notebook(server, browser, lessons.names()[3], "notebook", **phone) as narrow:
        narrow.run_first_view()
        narrow.canvas().scroll_into_view_if_needed()
        narrow.moves()
        edges = narrow.page.locator(".vn-view *:visible").evaluate_all(
            """parts => parts.filter(part => !part.closest(".noUi-base, .ui-slider"))
                 .map(part => part.getBoundingClientRect().right)"""
        )
        assert max(edges) <= 400 and narrow.canvas().bounding_box()["width"] > 280
        narrow.command("apputils:change-theme", theme="JupyterLab Dark")
        for part in (".vn-time", ".vn-controls .widget-label", ".vn-number input"):
            color = f"getComputedStyle(document.querySelector('{part}')).color"
            narrow.page.wait_for_function(f"{color}.includes('255, 255, 255')")
        narrow.command("apputils:change-theme", theme="JupyterLab Light")


def choose_scene(page, name):
    page.locator(".vn-view").evaluate("view => view.classList.add('old')")
    page.get_by_label("scene").select_option(name)
    page.locator(".vn-view[data-ready]:not(.old) .vn-time").wait_for()
    expect(page.locator(".vn-time")).not_to_have_text("t = 0.00 s", timeout=30_000)


def test_the_projector_fits_every_scene_on_its_page_and_ends_its_kernels(browser, tmp_path):
    wall = {"viewport": {"width": 1280, "height": 720}}
    with Server(tmp_path, "--projector") as server, browser.new_context(**wall) as context:
        context.add_init_script(SPY)
        page, seen = context.new_page(), set()
        page.goto(server.url)
        canvas = page.locator(".vn-model canvas")
        canvas.wait_for(timeout=90_000)
        wait_for(lambda: seen.add(canvas.evaluate("c => c.toDataURL()")) or len(seen) > 5)
        assert "import" not in page.locator("body").inner_text()
        for name in [*SCENES][::-1]:
            choose_scene(page, name)
            assert smallest_letter(page) >= 14, name
            in_sight(page, ".vn-view", ".vn-scenes")
            picture = Image.open(io.BytesIO(page.screenshot(clip=canvas.bounding_box())))
            assert ImageStat.Stat(picture.convert("L").crop((9, 9, 600, 400))).stddev[0] > 1, name
            assert page.locator(".vn-error").count() == 0, name
        page.get_by_role("button", name="More settings").click()
        page.locator(f".vn-more {HANDLE}").last.hover()
        in_sight(page, ".vn-model canvas", ".vn-scenes", ".vn-play")
        small = lettering(page)
        page.set_viewport_size({"width": 1920, "height": 1080})
        assert small >= 20 and lettering(page) == pytest.approx(1.5 * small, rel=0.01)
        for size in ({"width": 1920, "height": 1080}, wall["viewport"]):
            page.set_viewport_size(size)
            for name, charts in CHARTS.items():
                choose_scene(page, name)
                check_room_for_charts(page, charts)
                assert smallest_letter(page) >= 14, name
        choose_scene(page, "Yo-yo")
        says(page.locator(".vn-ending"), "The yo-yo has reached the floor.")
        page.get_by_role("button", name="More", exact=True).click()
        assert not re.search(r"vn\.|Code|Python", page.locator("body").inner_text())
        page.get_by_role("button", name="Play again").click()
        page.get_by_role("button", name="Pause").wait_for()
        for _ in range(2):
            page.reload()
            page.locator(".vn-view[data-ready]").wait_for(timeout=90_000)
        wait_for(lambda: len(server.kernels()) == 1)
        page.goto("about:blank")
        wait_for(lambda: not server.kernels())


def test_long_words_do_not_push_play_off_the_projector(browser, tmp_path):
    wall = {"viewport": {"width": 1280, "height": 720}}
    with (
        Server(tmp_path, "--projector", "--language", "es") as server,
        browser.new_context(**wall) as context,
    ):
        page = context.new_page()
        page.goto(server.url)
        page.get_by_role("button", name="Pausar").wait_for(timeout=90_000)
        in_sight(page, ".vn-view[data-ready]", ".vn-scenes")


def test_an_exported_page_plays_by_itself(browser, tmp_path):
    vn.animate(vn.Rope(), tmp_path / "rope.html", seconds=0.5, width=200)
    with browser.new_context(offline=True) as context:
        page, seen = context.new_page(), set()
        page.goto((tmp_path / "rope.html").as_uri())
        wait_for(lambda: seen.add(page.locator("img").get_attribute("src")) or len(seen) > 5)
        page.get_by_role("button", name="Pause").click()
        page.get_by_role("button", name="Play").wait_for()
        assert page.locator("img").evaluate("image => image.naturalWidth") == 200
