"""The site keeps a student's work. These run in CI: they need no Pillow or matplotlib."""

import contextlib
import io
import json
import re
import shutil
import zipfile
from functools import partial

import openpyxl
import pytest

from verlet_nb import cli

from ..browser.jupyter import chromium, find_chromium, says, wait_for
from ..models import IN_CI
from . import runtime
from .lite import CELLS, Visit, served, write_blank

pytest.importorskip("jupyterlite_pyodide_kernel")
DATA = {"wide.csv": "t (s),θ (°)\n".encode("utf-16"), "old.txt": "20 °C".encode("cp1252")}
NAMES = [
    "my work", "my%20work", "my%2520work", "5%", "%E6%91", "a%2Fb", "#1", "why?", "a+b&path=c",
    "it's \"so\"", "back\\new", " two  spaces ", "two..dots.", "10:30", "摆 θ é 🙂", "<img src=x>",
    "$& {name}", "long " * 48,
]  # fmt: skip
HARD = "100% a%20b #1? +&='摆\" <i>"  # Jupyter's own dialog refuses a colon or a backslash
FOLDER = f"{HARD} 10:30 \\n"
STORED = """async () => {
  const {contents} = jupyterapp.serviceManager, found = {};
  for (const {path} of (await contents.get("", {content: true})).content) {
    if (!path.startsWith("task")) continue;
    const file = await contents.get(path, {content: true, format: "json"}).catch(() => null);
    found[path] = file?.content.cells.map(cell => [cell.source].flat().join("")).join("");
  }
  return found;
}"""

MOCK = "import sys, unittest.mock\nsys.modules[__name__] = unittest.mock.MagicMock()"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
FILL = """() => {
  window.put = IDBObjectStore.prototype.put;
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
}"""
PLACE = """() => {
  const {activeCell, mode, widgets} = jupyterapp.shell.currentWidget.content;
  const top = Math.round(activeCell.node.getBoundingClientRect().top);
  return [mode, activeCell.editor.getCursorPosition(), top, widgets[0].rendered];
}"""


def notebook(*sources):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    content = {"cells": [cell | {"source": source} for source in sources], "metadata": {}}
    return json.dumps(content | {"nbformat": 4, "nbformat_minor": 4}).encode()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Mocks stand in for the wheels that the runtime lacks."""
    if not (find_chromium() and runtime.wheels("numpy")):
        (pytest.fail if IN_CI else pytest.skip)("needs Chromium and VERLET_NB_RUNTIME")
    folder = tmp_path_factory.mktemp("host") / "school" / "physics"
    pyodide = shutil.copytree(runtime.FOLDER, folder.parents[1] / "runtime")
    for name, module in {"pillow": "PIL", "matplotlib": "matplotlib", "kiwisolver": "k"}.items():
        if not runtime.wheels(name):
            with zipfile.ZipFile(pyodide / f"{name}-1-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"{module}.py", MOCK)
                wheel.writestr(f"{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n")
    write_blank(folder)
    (folder / "files" / "task.ipynb").write_bytes(notebook("x = "))
    (folder / "files" / FOLDER).mkdir()
    given = {f"{name}.txt": name.encode() for name in NAMES} | {"10:30.ipynb": notebook("", "")}
    for name, content in (DATA | given).items():
        (folder / "files" / FOLDER / name).write_bytes(content)
    assert cli.main(["--site", str(folder), "--runtime", str(pyodide)]) == 0
    return folder


@pytest.fixture(scope="module")
def browser(site):
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(site, browser):
    (site / "files" / "task.ipynb").write_bytes(notebook("x = "))
    with served(site) as (home, asked), Visit(browser.new_context(), home) as visit:
        visit.home, visit.asked = home, asked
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


def upload(tab, files):
    with tab.page.expect_file_chooser() as chooser:
        tab.page.get_by_role("button", name="Upload").click()
    chooser.value.set_files([{"name": n, "mimeType": "", "buffer": c} for n, c in files.items()])


def rename(tab, name):
    tab.page.locator("#jp-title").click()
    tab.page.locator(".jp-Dialog input").fill(name)
    tab.page.keyboard.press("Enter")


def files_page(tab):
    files = Visit(tab.context, f"{tab.home}tree/index.html")
    files.page.locator(".jp-DirListing-item").first.wait_for()
    return files


def row(files, name):
    """By its very name. Playwright's search for text would not count spaces."""
    labels = files.page.locator(".jp-DirListing-itemText")
    wait_for(lambda: name in labels.all_text_contents(), pause=files.sleep)
    return labels.nth(labels.all_text_contents().index(name))


def lists(files, names):
    """After many changes at once, Jupyter may not look again for ten seconds."""
    labels, refresh = files.page.locator(".jp-DirListing-itemText"), "filebrowser:refresh"
    wait_for(lambda: files.command(refresh) or names <= set(labels.all_text_contents()))


def choose(files, name, action):
    row(files, name).click(button="right")
    files.page.locator(".lm-Menu").get_by_text(action, exact=True).click()


@contextlib.contextmanager
def full_storage(tab):
    """Each write fails, with the error that a browser gives."""
    tab.page.evaluate(FILL)
    try:
        yield
    finally:
        tab.page.evaluate("() => { IDBObjectStore.prototype.put = window.put }")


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
    upload(tab, {"task.ipynb": notebook("é")})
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


def test_the_place_is_kept_when_another_version_arrives(tab):
    lesson = json.loads(notebook(*(f"n = {n}" for n in range(40))))
    lesson["cells"][0] = {"cell_type": "markdown", "metadata": {}, "source": "# Title"}
    drop(tab, "task.ipynb", json.dumps(lesson).encode())
    says(tab.page.locator(".jp-MarkdownCell h1"), "Title")
    tab.page.locator(".jp-Cell").nth(25).locator(".cm-content").click()
    tab.page.keyboard.type(" + ")
    tab.command("docmanager:save")
    place = tab.page.evaluate(PLACE)
    assert place[0] == "edit" and place[3]

    upload(tab, {"data.csv": b"1"})
    says(tab.page.locator("body"), "“data.csv” is now among your files")
    assert tab.page.evaluate(PLACE)[1:] == place[1:]
    tab.page.locator(".jp-Cell").nth(25).locator(".cm-content").click()
    other = Visit(tab.context, tab.page.url).loaded()
    write(other, "!")
    says(tab.page.locator("body"), "changed in another tab")
    assert tab.page.evaluate(PLACE) == place
    tab.page.keyboard.type("1")
    sources = [cell["source"] for cell in tab.page.evaluate(CELLS)]
    assert (sources[1], sources[25], len(sources)) == ("n = 1!", "n = 25 + 1", 40)


def test_a_notebook_s_name_is_never_taken_for_another(tab):
    write(tab, "42")
    rename(tab, "task a:b.ipynb")
    says(tab.page.locator(".jp-Dialog"), '"task a:b.ipynb" is not a valid name')
    tab.page.keyboard.press("Escape")
    rename(tab, "task one.ipynb")
    wait_for(lambda: tab.page.title() == "task one", pause=tab.sleep)
    with tab.page.expect_navigation():
        drop(tab, "task%20one.ipynb", notebook("other"))
    shows(tab.loaded(), "other")
    rename(tab, f"task {HARD}.ipynb")
    kept = {"task.ipynb": "x = ", "task one.ipynb": "x = 42"}
    holds(tab, kept | {f"task {HARD}.ipynb": "other"})
    tab.page.reload()
    write(tab.loaded(), "!")
    holds(tab, kept | {f"task {HARD}.ipynb": "other!"})
    assert tab.page.title() == f"task {HARD}"


def test_any_name_can_be_uploaded_and_downloaded_under_files(visit):
    files = files_page(visit)
    tables = {f"{name}.csv": name.encode() for name in (*NAMES, ".5 kg")}
    upload(files, tables | {"Untitled.ipynb": notebook("mine")})
    downloads = []
    files.page.on("download", lambda download: downloads.append(download))
    lists(files, {*tables, "Untitled.ipynb"})
    made = files.page.evaluate("jupyterapp.serviceManager.contents.newUntitled({type: 'notebook'})")
    assert made["path"] == "Untitled1.ipynb"
    lists(files, {made["path"]})
    files.command("filebrowser:select-all")
    choose(files, "5%.csv", "Download")
    count = files.page.locator(".jp-DirListing-item").count() - 1  # but for the folder
    wait_for(lambda: len(downloads) == count, pause=files.sleep)
    contents = {each.path().read_bytes() for each in downloads}
    assert {*tables.values(), notebook("x = ")} <= contents and b'"mine"' in b"".join(contents)
    assert {"5%.csv", "my%20work.csv", "#1.csv"} <= {each.suggested_filename for each in downloads}
    row(files, FOLDER).click()
    choose(files, FOLDER, "Rename")
    files.page.keyboard.insert_text("50% #2")
    files.page.keyboard.press("Enter")
    row(files, "50% #2").dblclick()
    assert files.download(partial(choose, files, "5%.txt", "Download")) == b"5%"
    visit.context.route("**/pyodide.mjs", lambda route: None)
    with visit.context.expect_page() as new:
        row(files, "10:30.ipynb").dblclick()
    new.value.locator(".jp-CodeCell").first.wait_for()
    files.page.reload()
    row(files, "5%.csv").wait_for()
    assert files.page.title() == "Files"


def test_download_needs_no_storage(tab):
    page = tab.page
    with full_storage(tab):
        write(tab, "42")
        says(page.locator("body"), "Your work is not being saved")
        tab.page.keyboard.type("!")
        tab.sleep(2.5)  # for two more tries at saving
        assert not page.locator(".jp-Dialog").count()
        assert page.get_by_text("There is no room for “task.ipynb”").count() == 1
        buttons = page.get_by_role("button", name="Download").all()  # the warning has one too
        cells = [json.loads(tab.download(button.click))["cells"] for button in buttons]
        assert [each[0]["source"] for each in cells] == ["x = 42!"] * 2
    holds(tab, {"task.ipynb": "x = 42!"})
    page.get_by_text("Your work is not being saved").wait_for(state="detached")


def test_jupyter_s_spanish_is_completed(visit, site, speak):
    flags = ["--language", "es", "--runtime", str(site.parents[1] / "runtime")]
    assert cli.main(["--site", str(site.with_name("es")), *flags]) == 0
    visit.home = visit.home.replace(site.name, "es")
    visit.context.route("**/pyodide.mjs", lambda route: None)
    page = visit.open(visit.home, "00_start_here.ipynb").page
    for menu, words in {"Ejecutar": "Ejecutar la celda", "Kernel": "Reiniciar el kernel y"}.items():
        page.get_by_role("menuitem", name=menu, exact=True).click()
        says(items := page.locator(".lm-Menu"), words)
        assert not re.search(r"\b(Run|Restart|Cells?|and)\b", items.inner_text())
        page.keyboard.press("Escape")
    files = files_page(visit).page.locator("#main")
    for words in ("Archivos", "Nuevo", "Subir", "Selecciona archivos"):
        says(files, words)


@pytest.fixture(scope="module")
def phone(site, browser):
    """One Python for all the tests that follow, in a folder with a hard name."""
    context = browser.new_context(viewport={"width": 400, "height": 700}, has_touch=True)
    with served(site) as (home, asked), Visit(context, home) as visit:
        visit.home, visit.asked = home, asked
        visit.open(home, f"{FOLDER}/10:30.ipynb").ready()
        visit.python(
            "0", "import os, pathlib, verlet_nb as vn; run = vn.record(vn.Pendulum(), 0.1)"
        )
        yield visit


def failure(visit, code):
    """The name of the OSError's number."""
    code = f"import errno\nname = None\ntry: {code}\nexcept OSError as e: name = e.errno"
    return visit.python("errno.errorcode.get(name)", code)


def test_the_tab_has_the_notebook_s_name_and_nothing_is_missing(phone):
    assert phone.page.title() == "10:30"
    assert [path for path, status in phone.asked.items() if status >= 400] == []


@pytest.mark.parametrize("name", NAMES, ids=lambda name: ascii(name[:12]))
def test_python_reads_and_writes_any_name(phone, name):
    given, table, moved = (f"pathlib.Path({name + end!r})" for end in (".txt", ".csv", ".old"))
    assert phone.python(f"{given}.read_text()") == name  # the teacher's
    phone.python("0", f"run.to_csv({table}); run.to_csv({table})")
    assert phone.python(f"len(vn.read_csv({table})) == len(run)")
    phone.python("0", f"{table}.rename({moved}); {moved}.open('a').write('end')")
    assert phone.python(f"{moved}.read_text()").endswith("\nend")
    others = "[name for name in os.listdir() if name.endswith(('.csv', '.old'))]"
    assert sorted(phone.python(others)) == sorted([f"{name}.old", "wide.csv"])
    assert phone.python(others, f"{moved}.unlink()") == ["wide.csv"]


def test_python_writes_again_what_was_deleted_under_files(phone):
    line = "os.makedirs('/drive/runs', exist_ok=True)\n"
    line += "run.to_csv('/drive/a.csv'); run.to_csv('/drive/runs/b.csv')"
    phone.python("0", line)
    files = files_page(phone)
    for name in ("a.csv", "runs"):
        choose(files, name, "Delete")
        files.page.locator(".jp-Dialog .jp-mod-accept").click()
        files.page.get_by_text(name, exact=True).wait_for(state="detached")
    files.page.close()
    for code in ("open('/drive/a.csv')", "os.listdir('/drive/runs')", "os.remove('/drive/a.csv')"):
        assert failure(phone, code) == "ENOENT"
    assert phone.python("[len(vn.read_csv(f'/drive/{n}.csv')) for n in ('a', 'runs/b')]", line) == [
        7,
        7,
    ]


def test_a_request_that_fails_is_an_error_in_python(phone):
    with full_storage(phone):
        for code in ("run.to_csv('full.csv')", "os.mkdir('full')", "os.rename('old.txt', 'full')"):
            assert failure(phone, code) == "ENOSPC"
        says(phone.page.locator("body"), "storage is full")
    assert failure(phone, "pathlib.Path('bad.ipynb').write_text('no notebook')") == "EIO"
    says(phone.page.locator("body"), "bad.ipynb is damaged")
    assert failure(phone, "os.rename('absent', 'other')") == "ENOENT"
    read = phone.python(f"[open(name, 'rb').read().hex() for name in {list(DATA)}]")
    assert read == [content.hex() for content in DATA.values()]


def test_an_uploaded_workbook_is_read(phone):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for cells in (["time (s)", "x (cm)"], [0, 10], [0.5, 25]):
        book.active.append(cells)
    book.save(content)
    upload(phone, {"slope 10%.xlsx": content.getvalue()})
    says(phone.page.locator("body"), "“slope 10%.xlsx” is now among your files")
    assert phone.python("list(vn.read_csv('slope 10%.xlsx')['x'])") == [10, 25]


def test_a_long_output_ends_in_the_present_language(phone):
    code = "vn.set_language('zh'); print('x' * 200_000)"
    phone.page.locator(".cm-content").first.fill(code)
    phone.run(0)
    shown = phone.page.evaluate(CELLS)[0]["outputs"][0]["text"]
    phone.python("0", "vn.set_language('en')")
    phone.command("notebook:clear-all-cell-outputs")
    assert shown.count("…") == 2 and not re.search("[a-w]", shown)


def test_a_runaway_can_be_stopped_by_touch(phone):
    """This one comes last, since it ends Python."""
    page = phone.page
    page.locator(".cm-content").first.fill("while True: pass")
    page.locator('[data-command="notebook:run-cell-and-select-next"]').tap()
    page.wait_for_function(f"{KERNEL}.status === 'busy'")
    page.locator('[data-command="notebook:interrupt-kernel"]').tap()
    page.get_by_role("button", name="Restart Python").wait_for()
    page.get_by_role("menuitem", name="Kernel").tap()
    page.get_by_role("menuitem", name="Restart Kernel…").tap()
    page.locator(".jp-Dialog .jp-mod-accept").tap()
    says(page.locator("#vn-start"), "Starting Python")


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


START = "import sitecustomize, sys"
COMPILED_HERE = "[path.split('/')[-1] for path in sitecustomize.of_browser]"
IS_KEPT = """async () => {
  const kept = await (await caches.open("verlet-nb bytecode")).matchAll();
  return kept.length > 0 && (await kept[0].text()).includes("graphlib.py");
}"""


def test_the_start_compiles_and_imports_little_and_the_next_one_less(visit):
    visit.open(visit.home, "blank.ipynb").ready()
    assert not {"interactiveshell.py", "world.py"} & {*visit.python(COMPILED_HERE, START)}
    assert not {"micropip", "jedi", "prompt_toolkit"} & {*visit.python("[*sys.modules]")}
    reply = visit.page.evaluate(f"{KERNEL}.requestComplete({{code: 'sys.mod', cursor_pos: 7}})")
    assert [match.rpartition(".")[2] for match in reply["content"]["matches"]] == ["modules"]
    pip = "%pip install -q widgetsnbextension\nimport widgetsnbextension, graphlib"
    assert "graphlib.py" in visit.python(COMPILED_HERE, pip)

    wait_for(lambda: visit.page.evaluate(IS_KEPT), pause=visit.sleep)
    visit.page.reload()
    visit.loaded().ready()
    forbid = "sitecustomize.compile = None; import graphlib"
    assert visit.python("graphlib.__name__", f"{START}; {forbid}")
