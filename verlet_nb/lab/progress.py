"""Show that long work is going on."""

import sys
from typing import Any

DELAY = 2  # s: quick work shows nothing


def progress(title: str, total: int | None = None) -> Any:
    """A tqdm bar that counts runs."""
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # no thread, which a browser could not start

    form = None if total else "{desc}: {n} runs in {elapsed}{postfix}"
    return Bar(None, title, total, file=sys.stdout, unit=" runs", bar_format=form, delay=DELAY)
