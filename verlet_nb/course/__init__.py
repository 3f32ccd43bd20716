"""What the lessons import: checks for the exercises, diagrams, and models to try answers in."""

from .checking import Exercise, check, ready
from .demos import (
    Aimed,
    Beads,
    Follower,
    Merging,
    MyChain,
    MyRain,
    MyRope,
    Planets,
    Thrown,
    Timed,
    limit_bend,
    play,
)
from .diagrams import diagram, small_plots
from .planet import MysteryPlanet
from .showing import show
from .swings import have, load_swing

__all__ = [
    "check", "ready", "show", "diagram", "play", "MysteryPlanet", "Exercise", "small_plots",
    "Thrown", "Beads", "Timed", "Follower", "Aimed", "Merging", "Planets",
    "MyRope", "MyChain", "MyRain", "load_swing", "have", "limit_bend",
]  # fmt: skip
