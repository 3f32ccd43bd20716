"""What goes wrong on Windows, brought about on any system."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import verlet_nb as vn
from verlet_nb.cli import doctor

from .browser.jupyter import wait_for
from .models import ROOT, Ball

needs_posix = pytest.mark.skipif(os.name != "posix", reason="its stand-ins need a POSIX system")


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252", "cp932", "ascii"])
@pytest.mark.parametrize("flag", ["--help", "--copy-only", "--nbgrader"])
def test_the_command_runs_in_any_encoding(tmp_path, encoding, flag):
    command = [sys.executable, "-m", "verlet_nb", tmp_path / "Łukasz", flag]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert (b"usage" if flag == "--help" else b"\\u0141ukasz") in result.stdout


SLOW_SERVER = """
import pathlib, time
try:
    pathlib.Path("started").touch()
    time.sleep(60)
except KeyboardInterrupt:
    time.sleep(1)
    pathlib.Path("clean").touch()
"""


@needs_posix
def test_ctrl_c_leaves_the_server_time_to_shut_down(tmp_path):
    (tmp_path / "jupyterlab.py").write_text(SLOW_SERVER)
    code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code += "from verlet_nb.cli import command as c; c.POSIX = False; raise SystemExit(c.main())"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, ROOT)))}
    command = [sys.executable, "-c", code, tmp_path]
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        wait_for((tmp_path / "started").exists)
        os.killpg(process.pid, signal.SIGINT)  # a console sends it to both
        assert process.wait(30) == 0 and (tmp_path / "clean").exists()


@pytest.mark.parametrize("refused", ["open", "replace"])
def test_a_file_that_is_open_in_another_program(tmp_path, monkeypatch, refused):
    path, real = tmp_path / "data.csv", getattr(Path, refused)
    path.write_text("old")

    def locked(self, *args, **options):
        if path in (self, *args):
            raise PermissionError(errno.EACCES, "Access is denied", str(self))
        return real(self, *args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, refused, locked)
        with pytest.raises(PermissionError, match="data.csv.*Close it in the other program"):
            vn.record(Ball(), 0.1).to_csv(path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.fixture
def ffmpeg(tmp_path, monkeypatch):
    def install(encoders):
        script = (
            f'case "$*" in *-encoders) echo "{encoders}";; *) echo Disk full >&2; exit 1;; esac'
        )
        (tmp_path / "ffmpeg").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "ffmpeg").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))

    return install


@needs_posix
def test_an_ffmpeg_with_no_h264_is_named_before_rendering(tmp_path, ffmpeg):
    ffmpeg(" V..... mpeg4 MPEG-4 part 2\n V..... h264_v4l2m2m V4L2 mem2mem")
    with pytest.raises(RuntimeError, match="no encoder for H.264.*write .gif"):
        vn.animate(Ball(fails_at=0), tmp_path / "a.mp4")
    assert doctor._ffmpeg()[0] == "faulty"


@needs_posix
def test_a_failing_ffmpeg_gets_to_say_why(tmp_path, ffmpeg, monkeypatch):
    class Windows(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            if self.stdin:
                self.stdin.write = refuse

    def refuse(content):
        raise OSError(errno.EINVAL, "Invalid argument")

    ffmpeg(" V..... libx264")
    (tmp_path / "a.mp4").write_text("old")
    for popen in (subprocess.Popen, Windows):
        monkeypatch.setattr(subprocess, "Popen", popen)
        with pytest.raises(OSError, match="a.mp4': ffmpeg failed: Disk full"):
            vn.animate(Ball(), tmp_path / "a.mp4")
    assert (tmp_path / "a.mp4").read_text() == "old"
