import importlib.util
import json

import pytest

from verlet_nb import cli
from verlet_nb.cli import doctor
from verlet_nb.course import lessons


def test_copying_never_overwrites_a_student_s_work(tmp_path, capsys):
    folder = tmp_path / "my class" / "één"
    assert cli.main([str(folder), "--copy-only"]) == 0
    assert sorted(path.name for path in folder.iterdir()) == lessons.names()
    first, second = (folder / name for name in lessons.names()[:2])
    first.write_text("my work")
    second.unlink()
    assert cli.main([str(folder), "--copy-only"]) == 0
    assert first.read_text() == "my work" and second.exists()
    assert "1 copied, 11 already there" in capsys.readouterr().out


def test_solutions_go_in_a_folder_of_their_own(tmp_path):
    cli.main([str(tmp_path), "--copy-only", "--solutions"])
    for folder, unanswered in ((tmp_path, True), (tmp_path / "solutions", False)):
        notebook = json.loads((folder / lessons.names()[1]).read_bytes())
        assert ("return ..." in str(notebook)) == unanswered


def test_a_flag_may_still_be_cut_short(tmp_path):
    assert (
        cli.main([str(tmp_path), "--copy-only", "--solutions"]) == 0
        and (tmp_path / "solutions").is_dir()
    )


def test_a_folder_that_cannot_be_made_is_explained(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert cli.main([str(tmp_path / "file"), "--copy-only"]) == 1
    assert "cannot copy the lessons" in capsys.readouterr().err


def test_a_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert cli.main(["--projector"]) == 1
    assert "extra 'projector'" in capsys.readouterr().err


def test_the_check_reports_what_is_missing(monkeypatch, capsys):
    assert cli.main(["--check"]) == 0
    assert "MISSING" not in capsys.readouterr().out
    monkeypatch.setattr(doctor, "EXTENSIONS", {"no-such-extension": "its-package"})
    monkeypatch.setattr(doctor.shutil, "which", lambda name: None)
    assert cli.main(["--check"]) == 1
    report = capsys.readouterr().out
    assert "pip install its-package" in report and "absent  ffmpeg" in report


@pytest.mark.parametrize(
    ("version", "verdict"), [("6.31.0", "ok"), ("7.3.0", "faulty"), ("7.30.0", "ok")]
)
def test_the_check_knows_the_kernels_that_lose_requests(monkeypatch, version, verdict):
    monkeypatch.setattr(doctor.metadata, "version", lambda name: version)
    ((found, words),) = doctor._kernel()
    assert found == verdict and ("pip install" in words) == (verdict == "faulty")
