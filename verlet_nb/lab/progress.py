"""Show that long work is going on."""

import contextlib
import itertools
import sys
import time
from collections.abc import Callable, Iterator

DELAY = 2  # s: quick work shows nothing


@contextlib.contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Yields `tick(remark="")`, which counts a run."""
    try:
        from tqdm import tqdm
    except ImportError:
        with _plain(title, total) as tick:
            yield tick
        return
    form = None if total else "{desc}: {n} runs in {elapsed}{postfix}"
    with tqdm(
        None, title, total, file=sys.stdout, unit=" runs", bar_format=form, delay=DELAY
    ) as bar:

        def update(remark: str = "") -> None:
            bar.set_postfix_str(remark, refresh=False)
            bar.update()

        yield update


@contextlib.contextmanager
def _plain(title: str, total: int | None) -> Iterator[Callable[..., None]]:
    due, done, shown = time.monotonic() + DELAY, itertools.count(1), False

    def tick(remark: str = "") -> None:
        nonlocal due, shown
        count = next(done)
        if time.monotonic() > due or (shown and count == total):
            share = f"{count}/{total}" if total else f"{count} runs"
            print(f"\r{title}: {share} {remark}".rstrip(), end="", flush=True)
            due, shown = time.monotonic() + 0.1, True

    yield tick
    if shown:
        print()
