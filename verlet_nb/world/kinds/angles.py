"""Angles: a joint between two links that is stiff, or that turns only so far."""

import math

import numpy as np

from ...core import checks
from ...core.checks import XY, brief
from ...core.language import mark, tr
from ..geometry import opening
from ..parts import Kind, Part, Parts
from ..rebuild import Rebuild
from ..tables import Row, table
from .links import check_joints

NAMED = mark("the angle from point {a} to {b}")


class Angle(Row):
    a: int
    b: int  # the joint
    c: int
    rest: float  # radians from a to c
    play: float  # radians each way from `rest` in which it is free
    stiffness: float
    added: bool


def add_angle(s: Parts, a: Part, b: Part, c: Part, stiffness: float, limits: XY | None) -> None:
    a, b, c = s.distinct("an angle", a=a, b=b, c=c)
    stiffness = checks.number("stiffness", stiffness, 0, 1)
    low, high = (0, 0) if limits is None else checks.pair("limits", limits, -180, 180, "°")
    if low > high:
        raise ValueError(f"limits must be (least, most), not {brief(limits)}")
    u, v = s.positions[[a, c]] - s.positions[b]
    now = math.atan2(u[0] * v[1] - u[1] * v[0], u @ v)
    rest, play = now + math.radians(low + high) / 2, math.radians(high - low) / 2
    s.add("angles", table(Angle, 1, a=a, b=b, c=c, rest=rest, play=play, stiffness=stiffness))


def put_back(rebuild: Rebuild) -> None:
    """It took its size from its points. If they now give another, it takes that, and is named."""
    _, rows, before, after = rebuild.joints("angles", "abc", NAMED)
    wider = np.nan_to_num(opening(*after) - opening(*before))
    changes = np.abs(np.sin(wider / 2)) > 1e-9
    rebuild.lost += [tr(NAMED, a=row["a"], b=row["b"]) for row in rows[changes][:3]]
    rows["rest"] += wider
    rebuild.new.add("angles", rows)


KIND = Kind("angles", Angle, {}, lambda s: check_joints(s, "angles", "abc"), put_back)
