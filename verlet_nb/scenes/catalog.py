"""The built-in models by name: what the gallery offers, and what a saved file may ask for."""

from ..chain.chain import Chain
from ..core.model import Model
from ..rain.rain import Rain
from ..world.world import World
from . import (
    bridge,
    cloth,
    cut_the_rope,
    hanging,
    pendulum,
    projectile,
    ragdoll,
    rope,
    shapes,
    spider,
    spring,
    tree,
    walker,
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
    "Hanging rope": hanging.HangingRope,
    "Falling chain": hanging.FallingChain,
    "Integrator race": Race,
}
BUILT_IN = {cls.__name__: cls for cls in SCENES.values()} | {"World": World}
