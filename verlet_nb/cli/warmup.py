"""Compile every loop into the cache: `python -m verlet_nb.cli.warmup`."""

from ..chain import Chain
from ..core import jit
from ..scenes.projectile import Projectile
from ..scenes.rope import Rope


def call_each_loop() -> None:
    for solver in ("accurate", "classic"):
        rope = Rope(solver=solver)
        rope.step()
    rope.drive(0, lambda time: (0, 0))
    rope.step()
    rope.measure()
    Chain().step()
    Projectile().measure()


def main() -> None:
    jit.fill_cache(call_each_loop)
    if jit.failure():  # its cause has been printed
        raise SystemExit(1)


if __name__ == "__main__":
    main()
