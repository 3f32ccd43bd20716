"""The `verlet-nb` command: copy the lessons out and open them, or make a site or homework."""

import argparse
import contextlib
import importlib.util
import io
import os
import re
import subprocess
import sys
from pathlib import Path

from .. import __version__
from ..core import language
from ..course import homework, lessons, planet
from . import doctor, menus

LESSONS, SITE = "verlet-lessons", "verlet-site"  # the folders, if none is given
POSIX = os.name == "posix"


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a letter of a path
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] if arguments is None else arguments
    split = arguments.index("--") if "--" in arguments else len(arguments)
    parser = _parser()
    options, for_jupyter = parser.parse_args(arguments[:split]), arguments[split + 1 :]
    if options.runtime and not options.site:
        parser.error("--runtime goes with --site")
    if options.translate:
        return _translate(_path(options.translate))
    try:
        if options.language:
            language.set_language(options.language)
        chosen = language.current()
    except (OSError, ValueError) as error:
        return _fail(str(error))
    if options.check:
        return doctor.report()
    if options.planets:
        for name in options.planets:
            print(f"{name}: {planet.gravity_of(name)} m/s²")
        return 0
    if options.projector:
        notebook = str(lessons.SOURCE / lessons.PROJECTOR)
        return _launch("voila", "projector", [notebook, *for_jupyter])
    ending = "" if chosen is language.ENGLISH else f"-{Path(chosen.name).stem}"
    folder = _path(options.folder or (SITE if options.site else LESSONS) + ending)
    job = _site if options.site else _homework if options.nbgrader else _lessons
    try:
        status = job(folder, options)
    except (OSError, ValueError) as error:
        what = "build the site in" if options.site else "copy the lessons to"
        return _fail(f"cannot {what} {folder}: {getattr(error, 'strerror', None) or error}")
    if job is not _lessons or options.copy_only:
        return status
    os.chdir(folder)
    menus.set_for_jupyterlab(folder)
    return _launch("jupyterlab", "lab", [lessons.names()[0], *for_jupyter])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="verlet-nb",
        description="Copy the lessons to a folder and open them in JupyterLab. "
        "A notebook that is already there is never overwritten.",
        epilog="Anything after -- is passed on to JupyterLab or Voila: verlet-nb -- --port 9000",
    )
    add = parser.add_argument
    add("folder", nargs="?", metavar="DIR", help=f"default: {LESSONS}, or {SITE}")
    add("--solutions", action="store_true", help="also copy worked solutions, to DIR/solutions")
    add("--language", metavar="CODE", help=f"{', '.join(language.known())}, or your own .po file")
    add("--runtime", metavar="FOLDER", help="with --site: take Pyodide from here, not its CDN")
    add("--version", action="version", version=__version__)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--copy-only", action="store_true", help="copy the lessons, and open nothing")
    add("--projector", action="store_true", help="open the gallery as a page with no code")
    add("--site", action="store_true", help="build a web site, where students install nothing")
    add("--nbgrader", action="store_true", help="write the lessons as an nbgrader course")
    add("--planets", nargs="+", metavar="NAME", help="print the mystery planets' gravity")
    add("--translate", metavar="FILE.po", help="write a file to translate, or bring it up to date")
    add("--check", action="store_true", help="report what is missing on this machine")
    return parser


def _lessons(folder: Path, options: argparse.Namespace) -> int:
    copied, kept = lessons.copy_out(folder, options.solutions)
    print(f"Lessons are in {folder}: {copied} copied, {kept} already there and left as they are.")
    _say_if_in_another_language(folder)
    return 0


def _say_if_in_another_language(folder: Path) -> None:
    """Lessons are never overwritten, so a new or a changed language does not reach them."""
    lesson = folder / lessons.names()[0]
    found = re.search(
        rb'set_language\(\\"([^"]+)\\"', lesson.read_bytes() if lesson.is_file() else b""
    )
    if (name := found[1].decode() if found else "en") != language.current().name:
        print(f"The lessons that were already there are in {name!r}. For new ones, give a new DIR.")
    elif any(path.read_bytes() != own for path, own in lessons.own_language(folder).items()):
        print(f"They have an earlier version of {name}. To use this version, give a new DIR.")


def _translate(path: Path) -> int:
    from . import messages

    try:
        left = messages.update(path)
    except (OSError, ValueError) as error:
        return _fail(f"cannot write {path}: {getattr(error, 'strerror', None) or error}")
    print(f"{path} has {left:,} messages to translate. Edit it, for example in Poedit. Then run:")
    print(f'  verlet-nb --language "{path}"')
    return 0


def _homework(folder: Path, options: argparse.Namespace) -> int:
    written, kept = lessons.write_new(homework.course_files(folder))
    print(f"The course is in {folder}: {written} files written, {kept} left as they are.")
    _say_if_in_another_language(folder / "source" / lessons.names()[0][:-6])
    if "verlet_nb.course.marking" not in (folder / "nbgrader_config.py").read_text("utf-8"):
        lines = "\n".join(homework.SETTINGS.splitlines()[-2:])
        print(f"Add this to your nbgrader_config.py, or lessons from the site get 0:\n{lines}")
    print(f"In that folder, begin with: nbgrader generate_assignment {lessons.names()[0][:-6]}")
    return 0


def _site(folder: Path, options: argparse.Namespace) -> int:
    tools = ("jupyterlite_pyodide_kernel", "jupyter_server", "numba", "ziglang", "deno")
    if absent := [name for name in tools if not importlib.util.find_spec(name)]:
        return _fail(
            f"This lacks {', '.join(absent)}, of the extra 'site', which needs Python 3.11 or "
            f'later. In a clone of the project, run:\n  {sys.executable} -m pip install ".[site]"'
        )
    from .site import building

    print("Building the site...", flush=True)
    runtime = _path(options.runtime) if options.runtime else None
    remarks = building.build(folder, runtime, options.solutions)
    _say_if_in_another_language(folder / "files")
    print(*remarks, f"The site is in {folder}. Put that folder on any web host.", sep="\n")
    print("To try it here, run this, and open http://127.0.0.1:8000")
    print(f'  {sys.executable} -m http.server --bind 127.0.0.1 --directory "{folder}"')
    return 0


def _launch(module: str, extra: str, arguments: list[str]) -> int:
    if not importlib.util.find_spec(module):
        return _fail(
            f"{module} is not installed. It is in the extra '{extra}', or run:\n"
            f"  {sys.executable} -m pip install {module}"
        )
    command = [sys.executable, "-m", module, *arguments]
    if module == "jupyterlab" and hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers
    sys.stdout.flush()
    if POSIX:
        os.execv(sys.executable, command)  # so that Ctrl+C and kill reach the server itself
    server = subprocess.Popen(command)
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # the server hears it too, and needs time
            return server.wait()


def _path(typed: str) -> Path:
    return Path(typed).expanduser().resolve()


def _fail(words: str) -> int:
    print(f"verlet-nb: {words}", file=sys.stderr)
    return 1
