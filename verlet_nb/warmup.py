"""Compile every loop into the cache: `python -m verlet_nb.warmup`."""

from . import compiled
from .chain.chain import Chain
from .verlet.scenes.rope import Rope


def main() -> None:
    for solver in ("accurate", "classic"):
        rope = Rope(solver=solver)
        rope.step()
    rope.measure()
    rope.grab(rope.positions[-1])
    rope.pose()
    Chain().step()
    if compiled.wanted() and (folder := compiled.cache_folder()):
        (folder / "ready").touch()


if __name__ == "__main__":
    main()
