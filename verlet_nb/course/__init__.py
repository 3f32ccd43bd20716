"""What the lessons import: checks for the exercises, diagrams, and models to try answers in."""

from .checking import check
from .demos import Aimed, Beads, Follower, Merging, Thrown, Timed, play
from .diagrams import diagram
from .planet import MysteryPlanet

__all__ = [
    "check", "diagram", "play", "MysteryPlanet",
    "Thrown", "Beads", "Timed", "Follower", "Aimed", "Merging",
]  # fmt: skip
