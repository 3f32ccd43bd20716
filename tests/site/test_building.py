"""What `verlet-nb --site` writes. test_visiting.py opens it in a browser."""

import hashlib
import importlib.util
import io
import json
import marshal
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from verlet_nb import cli
from verlet_nb.cli.site import building, packages, start
from verlet_nb.core import language
from verlet_nb.course import lessons

from ..models import ROOT
from .lite import write_blank

constants = pytest.importorskip("jupyterlite_pyodide_kernel.constants")


def kernel_settings(site):
    config = json.loads((site / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    return config["litePluginSettings"][f"{building.KERNEL}:kernel"]


def zipped(**files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.py", text)
    return out.getvalue()


@pytest.fixture
def folder(tmp_path):
    """A runtime in form only."""
    folder, names = tmp_path / "runtime", [*packages.NEEDED, "pure-eval", "sympy"]
    folder.mkdir()
    listed = {name: {"file_name": f"{name}-1-py3-none-any.whl", "depends": []} for name in names}
    listed["ipython"]["depends"] = ["pure_eval"]
    info = {"python": f"{constants.PYODIDE_PYTHON_VERSION}.2", "abi_version": "2026_0"}
    (folder / packages.LOCK).write_text(json.dumps({"info": info, "packages": listed}))
    for name in (*packages.CORE, *(f"{n.replace('-', '_')}-2-py3-none-any.whl" for n in names)):
        (folder / name).write_bytes(zipped(module=f"# {name}"))
    return folder


def test_the_site_has_the_lessons_and_a_package_that_runs(tmp_path):
    site = tmp_path / "Łukasz's site"
    assert cli.main(["--site", str(site)]) == 0
    front = (site / "index.html").read_text(encoding="utf-8")
    assert ">1. Verlet integration</a>" in front and (site / "gallery" / "index.html").exists()
    assert sorted(path.name for path in (site / "files").iterdir()) == lessons.names()
    for name in lessons.names():
        assert (site / "files" / name).read_bytes() == (lessons.SOURCE / name).read_bytes()
        assert f"notebooks/index.html?path={name}" in front
    assert (site / "gallery" / "simple.Rope.png").read_bytes().startswith(b"\x89PNG")
    options = kernel_settings(site)["loadPyodideOptions"]
    assert options["indexURL"].startswith("https:") and "matplotlib" not in options["wanted"]
    with zipfile.ZipFile(site / options["wanted"][-1]) as wheel:
        wheel.extractall(tmp_path / "unpacked")
    code = "import verlet_nb as vn, verlet_nb.course; vn.gallery(); print(vn.__file__)"
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "unpacked")
    assert b"unpacked" in shown


def test_a_translated_site_needs_no_babel_in_the_browser(tmp_path, speak):
    site, own = tmp_path / "site", tmp_path / "es.po"
    own.write_text(
        (language.FOLDER / "es.po").read_text("utf-8").replace("Reiniciar", "¡Otra vez!"), "utf-8"
    )
    assert cli.main(["--site", str(site), "--language", str(own)]) == 0
    front = (site / "index.html").read_text(encoding="utf-8")
    assert 'lang="es"' in front and ">10. Choques y rodadura</a>" in front and "tr(" not in front
    assert '"locale": "es_ES"' in (site / "jupyter-lite.json").read_text(encoding="utf-8")
    assert (site / "api" / "translations" / "es_ES.json").stat().st_size > 10_000
    assert (site / language.FONT.name).exists() and (site / "files" / "es.po").exists()
    options = kernel_settings(site)["loadPyodideOptions"]
    with zipfile.ZipFile(site / options["wanted"][-1]) as wheel:
        wheel.extractall(tmp_path / "unpacked")
    code = "import sys; sys.modules['babel'] = None; from verlet_nb.core.language import tr"
    command = [sys.executable, "-c", f"{code}; print(ascii(tr('Reset')))"]
    env = os.environ | {language.VARIABLE: options["env"][language.VARIABLE]}
    assert b"Otra vez!" in subprocess.check_output(command, cwd=tmp_path / "unpacked", env=env)


def test_building_again_keeps_and_lists_a_teacher_s_files(tmp_path, folder, capsys):
    site = tmp_path / "site"
    write_blank(site)
    cells = [
        {"cell_type": "code", "source": ["# a comment\n"]},
        {"cell_type": "markdown", "source": 'Welcome.\n# <i>é</i> & "x"\n'},
    ]
    mine = {
        "CNAME": "school",
        f"files/{lessons.names()[0]}": json.dumps({"cells": cells}),
        "files/damaged.ipynb": '{"cells": [',
    }
    for name, text in mine.items():
        (site / name).write_text(text, encoding="utf-8")
    assert cli.main([str(site), "--site", "--runtime", str(folder)]) == 0
    assert all((site / name).read_text(encoding="utf-8") == text for name, text in mine.items())
    front = (site / "index.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;é&lt;/i&gt; &amp; &quot;x&quot;<" in front and ">blank<" in front
    assert ">damaged<" in front
    assert "blank.ipynb" in (site / "api" / "contents" / "all.json").read_text()

    said = capsys.readouterr().out
    assert "With no wheel of scipy" in said and "Pyodide did not run here" in said
    assert kernel_settings(site)["disablePyPIFallback"]
    listed = json.loads((site / "pyodide" / packages.LOCK).read_bytes())["packages"]
    assert listed.keys() == {*packages.NEEDED, "pure-eval"}
    for entry in listed.values():
        content = (site / "pyodide" / entry["file_name"]).read_bytes()
        assert (entry["version"], entry["sha256"]) == ("2", hashlib.sha256(content).hexdigest())


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("pyodide.mjs", None, "it lacks pyodide.mjs"),
        ("pure_eval-2-py3-none-any.whl", None, "lacks the wheels for Pyodide of: pure-eval"),
        ("numpy-2-py3-none-any.whl", "cut short", "numpy-2-py3-none-any.whl is damaged"),
        (packages.LOCK, "[]", "is damaged"),
        (packages.LOCK, '{"info": {"python": "3.9.1", "abi_version": 1}, "packages": {}}', "3.9.1"),
    ],
)
def test_a_faulty_runtime_is_named_and_nothing_written(folder, capsys, name, content, words):
    (folder / name).write_text(content) if content else (folder / name).unlink()
    assert cli.main(["--site", str(folder.parent / "site"), "--runtime", str(folder)]) == 1
    assert words in capsys.readouterr().err and not (folder.parent / "site").exists()


def test_a_folder_with_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("the school's own")
    assert cli.main(["--site", str(tmp_path)]) == 1
    assert "Give a new or empty folder" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the school's own"]


def test_the_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert cli.main(["--site", str(tmp_path)]) == 1
    assert "extra 'site'" in capsys.readouterr().err


def test_remembered_bytecode_is_run_only_for_the_source_that_it_came_from(monkeypatch):
    monkeypatch.setattr(start, "of_browser", {})
    assert eval(start.compile_once(b"1", "/lib/a.py", "eval")) == 1
    kept = marshal.loads(start.to_keep())
    assert start.to_keep() is None
    other = marshal.dumps(compile("'remembered'", "", "eval"))
    monkeypatch.setattr(start, "of_site", {"/lib/a.py": (kept["/lib/a.py"][0], other)})
    assert eval(start.compile_once(b"1", "/lib/a.py", "eval")) == "remembered"
    assert eval(start.compile_once(b"2", "/lib/a.py", "eval")) == 2
    start.compile_once(b"3", "/drive/own.py", "eval")
    assert marshal.loads(start.to_keep()).keys() == {"/lib/a.py"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_for_github_pages():
    assert subprocess.call(["actionlint", ROOT / ".github" / "workflows" / "pages.yml"]) == 0
