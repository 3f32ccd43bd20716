"""The site keeps a student's work. These run in CI: they need the page, and no Pillow."""

import json
import shutil
import zipfile

import pytest

from verlet_nb import cli

from ..browser.jupyter import chromium, find_chromium, says, wait_for
from ..models import IN_CI
from . import runtime
from .lite import CELLS, Visit, served, write_blank

pytest.importorskip("jupyterlite_pyodide_kernel")
DATA = {"wide.csv": "t (s),θ (°)\n".encode("utf-16"), "old.txt": "20 °C".encode("cp1252")}
STORED = """async () => {
  const {contents} = jupyterapp.serviceManager, found = {};
  for (const {path} of (await contents.get("", {content: true})).content) {
    if (!path.startsWith("task")) continue;
    const {cells} = (await contents.get(path, {content: true})).content;
    found[path] = cells.map(cell => [cell.source].flat().join("")).join("");
  }
  return found;
}"""


def notebook(source):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    content = {"cells": [cell | {"source": source}], "metadata": {}}
    return json.dumps(content | {"nbformat": 4, "nbformat_minor": 4}).encode()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Empty wheels stand in for those that the runtime lacks."""
    if not (find_chromium() and runtime.wheels("numpy")):
        (pytest.fail if IN_CI else pytest.skip)("needs Chromium and VERLET_NB_RUNTIME")
    folder = tmp_path_factory.mktemp("host") / "school" / "physics"
    pyodide = shutil.copytree(runtime.FOLDER, folder.parents[1] / "runtime")
    for name, module in {"pillow": "PIL", "matplotlib": "matplotlib", "kiwisolver": "k"}.items():
        if not runtime.wheels(name):
            with zipfile.ZipFile(pyodide / f"{name}-1-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"{module}.py", "")
                wheel.writestr(f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
    write_blank(folder)
    for name, content in (DATA | {"task.ipynb": notebook("x = ")}).items():
        (folder / "files" / name).write_bytes(content)
    assert cli.main(["--site", str(folder), "--runtime", str(pyodide)]) == 0
    return folder


@pytest.fixture(scope="module")
def browser(site):
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(site, browser):
    (site / "files" / "task.ipynb").write_bytes(notebook("x = "))
    with served(site) as (home, _), Visit(browser.new_context(), home) as visit:
        visit.home = home
        yield visit


@pytest.fixture
def tab(visit):
    """With a Python that never arrives, which would only slow these tests."""
    visit.context.route("**/pyodide.mjs", lambda route: None)
    return visit.open(visit.home, "task.ipynb")


def write(tab, words):
    tab.page.locator(".jp-CodeCell .cm-content").first.click()
    tab.page.keyboard.press("End")
    tab.page.keyboard.type(words)


def shows(tab, source):
    wait_for(lambda: tab.page.evaluate(CELLS)[0]["source"] == source, pause=tab.sleep)


def holds(tab, files):
    wait_for(lambda: tab.page.evaluate(STORED) == files, pause=tab.sleep)


def drop(tab, name, content):
    script = """([name, text]) => {
      const carried = new DataTransfer();
      carried.items.add(new File([text], name));
      return carried;
    }"""
    carried = tab.page.evaluate_handle(script, [name, content.decode()])
    tab.page.dispatch_event(".jp-Notebook", "drop", {"dataTransfer": carried})


def test_two_tabs_lose_no_answer(tab):
    other = Visit(tab.context, tab.page.url).loaded()
    write(tab, "42")
    shows(other, "x = 42")
    says(other.page.locator("body"), "changed in another tab")
    write(other, " + 1")
    shows(tab, "x = 42 + 1")
    holds(tab, {"task.ipynb": "x = 42 + 1"})

    # Both at once, and with no word from the other tab
    for each, words in ((tab, "one"), (other, "two")):
        each.page.evaluate("() => { BroadcastChannel.prototype.postMessage = () => {} }")
        write(each, words)
        each.command("docmanager:save")
    holds(tab, {"task.ipynb": "x = 42 + 1two", "task (older).ipynb": "x = 42 + 1one"})
    says(other.page.locator("body"), "is kept as “task (older).ipynb”")
    assert not other.page.locator(".jp-Dialog").count()


def test_a_notebook_that_is_brought_back_appears_and_the_other_is_kept(tab):
    drop(tab, "task.ipynb", notebook("x = 'from home'"))
    shows(tab, "x = 'from home'")
    write(tab, "!")
    holds(tab, {"task.ipynb": "x = 'from home'!"})  # an untouched lesson needs no copy
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": "task.ipynb", "mimeType": "", "buffer": notebook("é")})
    shows(tab, "é")
    drop(tab, "task.ipynb", b'{"cells": [')
    says(tab.page.locator("body"), "task.ipynb is damaged")
    holds(tab, {"task.ipynb": "é", "task (older).ipynb": "x = 'from home'!"})
    drop(tab, "task (1).ipynb", notebook("downloaded twice"))
    says(tab.page.locator(".jp-CodeCell"), "downloaded twice")


def test_a_teacher_s_correction_arrives(tab, site):
    tab.command("docmanager:save")
    (site / "files" / "task.ipynb").write_bytes(notebook("y = "))
    shows(tab.open(tab.home, "task.ipynb"), "y = ")
    write(tab, "42")
    holds(tab, {"task.ipynb": "y = 42"})
    (site / "files" / "task.ipynb").write_bytes(notebook("z = "))
    shows(tab.open(tab.home, "task.ipynb"), "y = 42")
    tab.page.get_by_role("button", name="Get the new lesson too").click()
    says(tab.page.locator(".jp-CodeCell"), "z = ")
    holds(tab, {"task.ipynb": "y = 42", "task (new).ipynb": "z = "})


@pytest.mark.long
def test_it_behaves_like_a_web_site(visit):
    page = visit.page
    page.set_viewport_size({"width": 400, "height": 700})
    visit.context.route("**/ipycanvas-*.whl", lambda route: route.abort())
    page.get_by_role("link", name="task").click()
    visit.loaded()
    assert page.url == f"{visit.home}notebooks/index.html?path=task.ipynb"
    editor = page.locator(".cm-editor")
    wait_for(lambda: (editor.bounding_box() or {}).get("width", 0) > 300, pause=visit.sleep)
    assert page.get_by_role("link", name="Home").first.is_visible()
    page.get_by_role("link", name="Reload").wait_for(timeout=120_000)
    says(page.locator("#vn-start"), "could not be downloaded")
    page.go_back()
    assert page.url == visit.home
    page.goto(f"{visit.home}lab/index.html?path=absent.ipynb")
    says(page.locator("#vn-start"), "There is no notebook “absent.ipynb”")


@pytest.mark.long
def test_an_early_cell_runs_and_a_runaway_costs_a_restart(visit):
    page = visit.open(visit.home, "blank.ipynb").page
    output = page.locator(".jp-OutputArea")
    page.locator(".cm-content").first.click()
    page.keyboard.insert_text("for n in range(20_000): print('line', n)")
    page.keyboard.press("Shift+Enter")
    visit.ready()
    says(output.first, "line 19999")
    assert "the rest is hidden" in output.first.inner_text()
    read = visit.python(f"[open(name, 'rb').read().hex() for name in {list(DATA)}]")
    assert read == [content.hex() for content in DATA.values()]

    page.locator(".cm-content").nth(1).click()
    page.keyboard.insert_text("while True: print('again'); display(1)")
    page.keyboard.press("Shift+Enter")
    says(output.nth(1), "again")
    visit.sleep(2)
    page.locator('[data-command="notebook:interrupt-kernel"]').click()
    page.get_by_role("button", name="Restart Python").click()
    says(page.locator("#vn-start"), "Starting Python")
    visit.ready()
    assert visit.python("6 * 7") == 42 and len(str(page.evaluate(CELLS))) < 400_000
