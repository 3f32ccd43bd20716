"""What several test files use: a student's own model, and ways to compare and to make trouble."""

import inspect
import os
from pathlib import Path

import numpy as np

import verlet_nb as vn
from verlet_nb import simple
from verlet_nb.storage.save import to_json

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
IN_CI = bool(os.environ.get("CI"))
SIMPLE = simple.Rope, simple.Chain, simple.Rain
FUNCTIONS = dict(inspect.getmembers(simple, inspect.isfunction))  # those of simple.py


class Ball(vn.Model):
    gravity: float = vn.param(9.81, 0, 25, unit="m/s²", valid=(0, 100))
    fails_at: float = vn.param(1e9, unit="s")
    units = {"height": "m"}

    def reset(self):
        self.y, self.v = 2.0, 0.0

    def advance(self, dt):
        self.y += self.v * dt - self.gravity * dt**2 / 2
        if self.time >= self.fails_at:
            raise RuntimeError("<b>the ball burst</b>")
        self.v -= self.gravity * dt

    def measure(self):
        return {"height": self.y}

    def picture(self):
        return vn.Picture(vn.Discs([(0, self.y)], 0.1), bounds=(-1, 0, 1, 3))


def fingerprint(model):
    """Every bit of a model's parameters and state."""
    return to_json(model)


def front_of(view):
    """Its widgets and its session."""
    return view._front


def link_lengths(positions):
    return np.hypot(*np.diff(positions, axis=0).T)


def words_in(picture):
    return [text for shape in picture.shapes for text in getattr(shape, "texts", ())]
