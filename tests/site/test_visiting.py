"""The whole site in Chromium, under a sub-path. It needs a whole runtime: see runtime.py."""

import json

import pytest

from verlet_nb import cli
from verlet_nb.core import language
from verlet_nb.course import lessons

from ..browser.jupyter import chromium, find_chromium, says, wait_for
from . import runtime
from .lite import CELLS, Visit, served, write_blank

pytest.importorskip("jupyterlite_pyodide_kernel")
pytestmark = pytest.mark.skipif(
    len(runtime.wheels("pillow", "matplotlib")) < 2 or not find_chromium(),
    reason="needs Chromium, and VERLET_NB_RUNTIME with wheels of Pillow and matplotlib",
)
SLOW = """
import time
class Slow(vn.Rope):
    def advance(self, dt):
        time.sleep(3 * dt)
        super().advance(dt)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "school" / "physics"
    write_blank(folder)
    assert cli.main(["--site", str(folder), "--solutions", "--runtime", str(runtime.FOLDER)]) == 0
    return folder


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(site, browser):
    with served(site) as (address, asked):
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        with Visit(context, address) as visit:
            visit.home, visit.asked = address, asked
            yield visit
        ours = (address.removesuffix("school/physics/"), "data:", "blob:")
        assert not [each for each in visit.addresses if not each.startswith(ours)]
        assert not visit.errors


def fetched(visit, name):
    return any(f"/{name}-" in path for path in visit.asked)


def test_the_gallery_its_exports_and_its_links(visit):
    page = visit.page
    page.get_by_role("link", name="Open the gallery").click()
    says(page.locator("#vn-start"), "Starting Python")
    visit.ready()
    visit.moves()
    assert "import" not in page.locator("body").inner_text()
    page.get_by_label("scene").select_option("Rain")
    page.wait_for_function("document.querySelector('.vn-backdrop')?.naturalWidth > 300")
    page.get_by_label("scene").select_option("Pendulum")
    visit.number("length").fill("1,75")
    page.keyboard.press("Enter")
    wait_for(lambda: visit.number("length").input_value() == "1.75 m", pause=visit.sleep)
    assert not fetched(visit, "matplotlib")
    assert visit.download(lambda: visit.press("Picture")).startswith(b"\x89PNG")

    visit.press("Link")
    link = page.locator(".vn-open").get_attribute("href")
    assert link == f"{visit.home}gallery/index.html#scene=Pendulum&length=1.75"
    visit.context.grant_permissions(["clipboard-read"])
    visit.press("Copy")
    assert page.evaluate("navigator.clipboard.readText()").strip() == link
    page.goto("about:blank")
    page.goto(link)
    visit.ready()
    visit.moves()
    assert visit.number("length").input_value() == "1.75 m"


def test_an_address_cannot_run_code(visit):
    code = "print('ran'*2)"
    visit.page.goto(f'{visit.home}gallery/index.html?code={code}#scene=Rope&gravity=");{code}#')
    visit.ready()
    says(visit.page.locator(".vn-refusal"), "gravity must be a number")
    assert "ranran" not in visit.page.locator("body").text_content()
    visit.sleep(2)
    visit.press("Close")
    visit.moves()


def test_a_long_link_opens_at_its_top_and_leads_home(visit):
    page = visit.page
    link = "scene=Pendulum&scene=Pendulum&length=2&view.graph=angle"
    page.goto(f"{visit.home}gallery/index.html#{link}")
    visit.ready()
    visit.moves()
    visit.sleep(1.5)
    assert page.get_by_label("scene").bounding_box()["y"] >= 0
    page.locator(".vn-caption").first.click(button="right")
    assert not page.locator(".lm-Menu").count()
    page.get_by_role("link", name="Home").click()
    page.get_by_role("link", name="Open the gallery").wait_for()


def test_a_student_s_work_survives_a_reload_and_can_be_downloaded(visit):
    page = visit.page
    page.get_by_role("link", name="4. The joint chain").click()
    visit.ready()
    page.locator(".jp-Cell .jp-InputPrompt").first.click()
    for _ in range(2):
        page.keyboard.press("Shift+Enter")
    visit.moves()
    assert not fetched(visit, "matplotlib")
    page.locator(".jp-CodeCell .cm-line").first.click()
    page.keyboard.type("  # my own work")
    wait_for(lambda: "# my own work" in str(page.evaluate(CELLS)))
    page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")  # with no Ctrl+S
    page.reload()
    visit.ready()
    says(page.locator(".jp-CodeCell").first, "# my own work")
    assert page.locator(".jp-RenderedImage img").is_visible()
    assert not page.get_by_text("Loading widget").is_visible()
    button = page.locator(".jp-NotebookPanel-toolbar").get_by_text("Download")
    assert "# my own work" in str(json.loads(visit.download(button.click))["cells"])


@pytest.mark.parametrize("name", lessons.names())
def test_a_solved_lesson_runs_unchanged(visit, name):
    visit.page.goto(f"{visit.home}notebooks/index.html?path=solutions/{name}")
    visit.ready()
    visit.page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")
    cells = [cell for cell in visit.page.evaluate(CELLS) if cell["cell_type"] == "code"]
    errors = [out["evalue"] for c in cells for out in c["outputs"] if "evalue" in out]
    if name.startswith("09") and not runtime.wheels("scipy"):
        assert errors == ["fit needs SciPy: this site was built without it"]
        return
    shown, code = (str([cell[key] for cell in cells]) for key in ("outputs", "source"))
    assert "stderr" not in shown or name.startswith("09")  # where a fit warns on purpose
    assert not errors and shown.count("✓ ") == 2 * code.count(".check(")  # as text and as HTML
    assert shown.count("<Figure size") >= code.count("diagram(") + ("vn.plot(" in code)


def test_advice_suits_a_browser(visit):
    visit.page.goto(f"{visit.home}notebooks/index.html?path=blank.ipynb")
    visit.ready()
    visit.python("0", "import verlet_nb as vn")
    with pytest.raises(AssertionError, match="an MP4 cannot be made inside a browser"):
        visit.python("vn.animate(vn.Rope(), 'rope.mp4')")
    visit.python("0", SLOW)
    visit.show("vn.View(Slow())")
    says(visit.page.locator(".vn-status"), "Too much to compute")
    assert "Numba" not in visit.page.locator(".vn-status").inner_text()


def test_a_library_that_does_not_arrive_gives_one_line(visit):
    visit.context.route("**/matplotlib-3*", lambda route: route.abort())
    visit.open(visit.home, "blank.ipynb").page.locator(".cm-content").first.click()
    visit.page.keyboard.insert_text("import verlet_nb as vn; vn.plot(vn.Rope())")
    visit.page.keyboard.press("Shift+Enter")
    visit.ready()
    says(visit.page.locator(".jp-OutputArea").first, "could not be downloaded")
    assert "Traceback" not in visit.page.locator(".jp-OutputArea").first.inner_text()


def test_the_default_site_with_a_stand_in_for_the_cdn(site, browser, tmp_path):
    def stand_in(route):
        assert "/pyodide/v" in route.request.url
        path = site / "pyodide" / route.request.url.rpartition("/")[2]
        route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})

    assert cli.main(["--site", str(tmp_path / "school" / "physics")]) == 0
    with served(tmp_path / "school" / "physics") as (address, _):
        context = browser.new_context()
        context.route(lambda url: not url.startswith(address), stand_in)
        with Visit(context, f"{address}gallery/index.html#scene=simple.Rope") as visit:
            visit.ready()
            visit.moves()
            assert visit.download(lambda: visit.press("Picture")).startswith(b"\x89PNG")


def test_a_chinese_site_and_its_figures(browser, tmp_path, speak):
    site = tmp_path / "school" / "physics"
    assert (
        cli.main(["--site", str(site), "--language", "zh", "--runtime", str(runtime.FOLDER)]) == 0
    )
    with served(site) as (home, asked), Visit(browser.new_context(), home) as visit:
        visit.page.get_by_role("link", name=language.tr("Open the gallery")).click()
        visit.ready()
        visit.moves()
        assert not any(path.endswith(".otf") for path in asked)
        drawing = visit.download(lambda: visit.press(language.tr("Graph")))
        assert drawing.startswith(b"\x89PNG") and visit.page.locator(".vn-warning").count() == 0
        assert any(path.endswith(language.FONT.name) for path in asked)
        visit.open(home, lessons.names()[0]).ready()
        says(visit.page.locator("#jp-MainMenu"), "文件")
        says(visit.page.locator(".jp-NotebookPanel-toolbar"), language.tr("Upload"))
        assert not visit.errors
