"""The built-in models by name: what the gallery offers, and what a saved file may ask for."""

import importlib
import operator

from ..chain import Chain
from ..core.language import tr
from ..core.model import Model
from ..rain.rain import Rain
from ..world.world import World
from . import (
    atwood,
    bridge,
    carts,
    cloth,
    cradle,
    cut_the_rope,
    gas,
    hanging,
    incline,
    orbit,
    pendulum,
    projectile,
    ragdoll,
    rolling,
    rope,
    seesaw,
    shapes,
    spider,
    spring,
    standing_wave,
    tree,
    walker,
    yo_yo,
)
from .race import Race

SCENES: dict[str, type[Model]] = {
    "Rope": rope.Rope,
    "Cloth": cloth.Cloth,
    "Cut the Rope": cut_the_rope.CutTheRope,
    "Rain": Rain,
    "Joint chain": Chain,
    "Tires and shapes": shapes.Shapes,
    "Tree": tree.Tree,
    "Spider": spider.Spider,
    "Bridge": bridge.Bridge,
    "Ragdoll": ragdoll.Ragdoll,
    "Walker": walker.Walker,
    "Pendulum": pendulum.Pendulum,
    "Double pendulum": pendulum.DoublePendulum,
    "Spring": spring.Spring,
    "Projectile": projectile.Projectile,
    "Orbit": orbit.Orbit,
    "Incline": incline.Incline,
    "Atwood machine": atwood.Atwood,
    "Carts": carts.Carts,
    "Newton's cradle": cradle.Cradle,
    "Rolling race": rolling.Rolling,
    "Seesaw": seesaw.Seesaw,
    "Yo-yo": yo_yo.YoYo,
    "Gas": gas.Gas,
    "Standing wave": standing_wave.StandingWave,
    "Hanging rope": hanging.HangingRope,
    "Falling chain": hanging.FallingChain,
    "Integrator race": Race,
}
BUILT_IN = {cls.__name__: cls for cls in SCENES.values()} | {"World": World}
SIMPLE = ("simple.Rope", "simple.Chain", "simple.Rain")
NAMES = (*BUILT_IN, *SIMPLE)


def name_of(cls: type[Model]) -> str:
    """What files and views call a class. For one of the toolkit's, that is what follows `vn.`."""
    return f"simple.{cls.__name__}" if cls.__module__ == "verlet_nb.simple" else cls.__name__


def title_of(cls: type[Model]) -> str:
    """What people call it: its name in the gallery, if it has one."""
    return next((tr(title) for title, scene in SCENES.items() if scene is cls), name_of(cls))


def comes_with_toolkit(cls: type[Model]) -> bool:
    return cls in BUILT_IN.values() or name_of(cls) in SIMPLE


def named(name: str) -> type[Model]:
    """The class for one of NAMES. simple.py imports the whole toolkit, so it is loaded late."""
    return operator.attrgetter(name)(importlib.import_module("verlet_nb"))
