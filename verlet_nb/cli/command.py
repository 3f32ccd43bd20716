"""The `verlet-nb` command: copy the lessons out, and open them."""

import argparse
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

from .. import __version__
from ..course import lessons
from . import doctor


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options, for_jupyter = _parser().parse_args(arguments[:split]), arguments[split + 1 :]
    if options.check:
        return doctor.report()
    if options.projector:
        return _launch(
            "voila", "projector", [str(lessons.SOURCE / lessons.PROJECTOR), *for_jupyter]
        )
    folder = Path(options.folder).expanduser().resolve()
    try:
        copied, kept = lessons.copy_out(folder, options.solutions)
    except OSError as error:
        print(
            f"verlet-nb: cannot copy the lessons to {folder}: {error.strerror or error}",
            file=sys.stderr,
        )
        return 1
    print(f"Lessons are in {folder}: {copied} copied, {kept} already there and left as they are.")
    if options.copy_only:
        return 0
    os.chdir(folder)
    return _launch("jupyterlab", "lab", [lessons.names()[0], *for_jupyter])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="verlet-nb",
        description="Copy the lessons to a folder and open them in JupyterLab. "
        "A file that is already there is never overwritten.",
        epilog="Anything after -- is passed on to JupyterLab or Voilà: verlet-nb -- --port 9000",
    )
    add = parser.add_argument
    add("folder", nargs="?", default="verlet-lessons", metavar="DIR", help="default: %(default)s")
    add("--solutions", action="store_true", help="also copy worked solutions, to DIR/solutions")
    add("--version", action="version", version=__version__)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--copy-only", action="store_true", help="copy the lessons, and open nothing")
    add("--projector", action="store_true", help="open the gallery as a page with no code")
    add("--check", action="store_true", help="report what is missing on this machine")
    return parser


def _launch(module: str, extra: str, arguments: list[str]) -> int:
    if not importlib.util.find_spec(module):
        print(
            f"verlet-nb: {module} is not installed. It is in the extra '{extra}', or run:\n"
            f"  {sys.executable} -m pip install {module}",
            file=sys.stderr,
        )
        return 1
    command = [sys.executable, "-m", module, *arguments]
    if module == "jupyterlab" and hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers
    sys.stdout.flush()
    if os.name == "posix":
        os.execv(sys.executable, command)  # so that Ctrl+C and kill reach the server itself
    try:
        return subprocess.call(command)
    except KeyboardInterrupt:
        return 0
