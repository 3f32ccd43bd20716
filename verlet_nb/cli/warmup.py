"""Compile every loop into the cache: `python -m verlet_nb.cli.warmup`."""

from ..chain import Chain
from ..core import jit
from ..scenes.projectile import Projectile
from ..scenes.rope import Rope


def main() -> None:
    for solver in ("accurate", "classic"):
        rope = Rope(solver=solver)
        rope.step()
    rope.drive(0, lambda time: (0, 0))
    rope.step()
    rope.measure()
    Chain().step()
    Projectile().measure()
    if jit.wanted() and not jit.failure() and (folder := jit.cache_folder()):
        (folder / "ready").touch()


if __name__ == "__main__":
    main()
