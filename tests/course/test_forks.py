"""What a teacher may do to the folder `notebooks` in a fork."""

import json
import shutil

import pytest

from verlet_nb import cli
from verlet_nb.course import lessons

OLD = {"cell_type": "markdown", "metadata": {}, "source": "# Mine"}  # format 4.0 has no ids
OWN = {
    "old 100%.ipynb": json.dumps({"cells": [OLD], "nbformat": 4, "nbformat_minor": 0}).encode(),
    "11_empty.ipynb": b'{"cells": []}\r\n',
    "damaged.ipynb": b'{"cells": [\xff',
}


def test_every_notebook_of_ours_is_listed():
    assert lessons.added() == {} and len(lessons.names()) == len(lessons.LESSONS)


@pytest.fixture
def fork(tmp_path, monkeypatch, speak):
    monkeypatch.setattr(lessons, "SOURCE", shutil.copytree(lessons.SOURCE, tmp_path / "notebooks"))
    return lessons.SOURCE


@pytest.mark.parametrize("code", ["en", "es"])
@pytest.mark.parametrize("flags", [["--copy-only", "--solutions"], ["--nbgrader"]])
def test_a_teacher_s_own_notebooks_are_copied_as_they_are(fork, tmp_path, flags, code):
    for name, content in OWN.items():
        (fork / name).write_bytes(content)
    assert cli.main([str(tmp_path / "out"), *flags, "--language", code]) == 0
    for name, content in OWN.items():
        assert [path.read_bytes() for path in (tmp_path / "out").rglob(name)] == [content]


def test_a_lesson_that_was_edited_is_still_translated(fork, speak):
    name = lessons.names()[1]
    notebook = json.loads((fork / name).read_bytes())
    magic = {"cell_type": "code", "metadata": {}, "source": "%time 1  # (mine"}
    notebook["cells"][1:1] = [OLD, magic]
    (fork / name).write_text(json.dumps(notebook))
    speak("es")
    sources = [cell["source"] for cell in lessons.lesson(name)["cells"]]
    assert sources[1:3] == ["# Mine", magic["source"]] and 'vn.set_language("es")' in sources[3]
