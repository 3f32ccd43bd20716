"""`python -m tests.benchmarks [NAME ...]` prints the figures of docs/."""

import argparse
import os
import platform
from importlib.metadata import version

from verlet_nb.cli import warmup
from verlet_nb.core import jit

from . import accuracy, browser, coverage, engines, growth, lab, site

USUAL = {
    "accuracy": accuracy.table,
    "crowds": engines.crowds,
    "links": engines.links,
    "recordings": engines.recordings,
    "growth": growth.tenfold,
    "scenes": growth.scenes,
    "simple": growth.simple,
    "lab": lab.bench,
    "start": growth.start,
    "live": browser.live,
    "distant": browser.distant,
}
LONG = {
    "equal_error": engines.equal_error,
    "soak": browser.soak,
    "classroom": browser.classroom,
    "site": site.bench,
    "coverage": coverage.bench,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help=f"default: {list(USUAL)}; also {list(LONG)}")
chosen = parser.parse_args().names or USUAL
if unknown := set(chosen) - {*USUAL, *LONG}:
    parser.error(f"there is no benchmark {unknown}")

print(f"{os.cpu_count()} cores, Python {platform.python_version()}, Numba", end=" ")
print(version("numba") if jit.wanted() else "off", flush=True)
warmup.main()
for name in chosen:
    print(f"\n{name}", flush=True)
    (USUAL | LONG)[name]()
