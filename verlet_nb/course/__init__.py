"""What the lessons import: checks for the exercises, diagrams, and models to try answers in."""

from .checking import Exercise, check, ready
from .demos import Aimed, Beads, Follower, Merging, Thrown, Timed, play
from .diagrams import diagram
from .planet import MysteryPlanet
from .showing import show

__all__ = [
    "check", "ready", "show", "diagram", "play", "MysteryPlanet", "Exercise",
    "Thrown", "Beads", "Timed", "Follower", "Aimed", "Merging",
]  # fmt: skip
