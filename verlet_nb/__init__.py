"""Ropes, joint chains and raindrops, live in Jupyter.

import verlet_nb as vn
vn.View(vn.Rope())
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import integrators, theory
from .chain import Chain
from .core import browser, checks
from .core.language import set_language
from .core.model import Model
from .core.params import param
from .core.picture import Arrows, Discs, Image, Labels, Lines, Picture, Polygons
from .lab.fitting.fit import Fit, fit
from .lab.reading.reader import read_csv
from .lab.record import record
from .lab.run import Run
from .lab.sweep import Sweep, sweep
from .rain.rain import Rain
from .scenes.atwood import Atwood
from .scenes.bridge import Bridge
from .scenes.carts import Carts
from .scenes.cloth import Cloth
from .scenes.cradle import Cradle
from .scenes.cut_the_rope import CutTheRope
from .scenes.gas import Gas
from .scenes.hanging import FallingChain, HangingRope
from .scenes.incline import Incline
from .scenes.orbit import Orbit
from .scenes.pendulum import DoublePendulum, Pendulum
from .scenes.projectile import Projectile
from .scenes.race import Race
from .scenes.ragdoll import Ragdoll
from .scenes.rolling import Rolling
from .scenes.rope import Rope
from .scenes.seesaw import Seesaw
from .scenes.shapes import Shapes
from .scenes.spider import Spider
from .scenes.spring import Spring
from .scenes.standing_wave import StandingWave
from .scenes.tree import Tree
from .scenes.walker import Walker
from .scenes.yo_yo import YoYo
from .storage.save import load, save
from .world.parts import Body
from .world.world import World

if TYPE_CHECKING:
    from .figures.films import animate
    from .figures.plots import plot
    from .figures.stills import draw
    from .live.picker import gallery
    from .live.view import View

__version__ = "0.2.0"
browser.fetch_on_demand()

__all__ = [
    "Model", "param", "Picture", "Lines", "Discs", "Polygons", "Arrows", "Labels", "Image",
    "World", "Body", "Chain", "Rain", "Race",
    "Rope", "Cloth", "Shapes", "Pendulum", "DoublePendulum", "Spring", "Projectile", "HangingRope",
    "FallingChain", "CutTheRope", "Tree", "Spider", "Bridge", "Ragdoll", "Walker",
    "Incline", "Atwood", "StandingWave", "Carts", "Cradle", "Rolling", "Gas", "Orbit", "Seesaw",
    "YoYo",
    "record", "Run", "sweep", "Sweep", "save", "load", "theory", "integrators",
    "read_csv", "fit", "Fit",
    "draw", "plot", "animate", "View", "gallery", "set_language",
]  # fmt: skip

# These bring in matplotlib or the widget libraries, so they are loaded on first use.
_LATER = {
    "draw": ".figures.stills",
    "plot": ".figures.plots",
    "animate": ".figures.films",
    "View": ".live.view",
    "gallery": ".live.picker",
}


def __getattr__(name: str) -> Any:
    if name == "simple":  # it imports this package
        return importlib.import_module(".simple", __name__)
    if name in _LATER:
        return getattr(importlib.import_module(_LATER[name], __name__), name)
    raise AttributeError(f"verlet_nb has no {name!r}. {checks.suggest(name, __all__)}")


def __dir__() -> list[str]:
    return __all__
