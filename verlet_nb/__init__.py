"""Ropes, joint chains and raindrops, live in Jupyter.

import verlet_nb as vn
vn.View(vn.Rope())
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import checks, integrators, theory
from .chain.chain import Chain
from .lab.recording import record
from .lab.results import Sweep
from .lab.run import Run
from .lab.storage import load, save
from .lab.sweeps import sweep
from .model import Model
from .params import param
from .picture import Arrows, Discs, Image, Labels, Lines, Picture, Polygons
from .race import Race
from .rain.rain import Rain
from .verlet.builders import Body
from .verlet.scenes.bridge import Bridge
from .verlet.scenes.cloth import Cloth
from .verlet.scenes.cut_the_rope import CutTheRope
from .verlet.scenes.hanging import FallingChain, HangingRope
from .verlet.scenes.pendulum import DoublePendulum, Pendulum
from .verlet.scenes.projectile import Projectile
from .verlet.scenes.ragdoll import Ragdoll
from .verlet.scenes.rope import Rope
from .verlet.scenes.shapes import Shapes
from .verlet.scenes.spider import Spider
from .verlet.scenes.spring import Spring
from .verlet.scenes.tree import Tree
from .verlet.scenes.walker import Walker
from .verlet.world import World

if TYPE_CHECKING:
    from .figures.animation import animate
    from .figures.plots import plot
    from .figures.stills import draw
    from .live.picker import gallery
    from .live.view import View

__version__ = "0.1.0"

__all__ = [
    "Model", "param", "Picture", "Lines", "Discs", "Polygons", "Arrows", "Labels", "Image",
    "World", "Body", "Chain", "Rain", "Race",
    "Rope", "Cloth", "Shapes", "Pendulum", "DoublePendulum", "Spring", "Projectile", "HangingRope",
    "FallingChain", "CutTheRope", "Tree", "Spider", "Bridge", "Ragdoll", "Walker",
    "record", "Run", "sweep", "Sweep", "save", "load", "theory", "integrators",
    "draw", "plot", "animate", "View", "gallery",
]  # fmt: skip

# These bring in matplotlib or the widget libraries, so they are loaded on first use.
_LATER = {
    "draw": ".figures.stills",
    "plot": ".figures.plots",
    "animate": ".figures.animation",
    "View": ".live.view",
    "gallery": ".live.picker",
}


def __getattr__(name: str) -> Any:
    if name in _LATER:
        return getattr(importlib.import_module(_LATER[name], __name__), name)
    raise AttributeError(f"verlet_nb has no {name!r}. {checks.suggest(name, __all__)}")


def __dir__() -> list[str]:
    return __all__
