"""The law between two surfaces: the scenery's or the World's, unless `contact` has said more."""

import numpy as np

from ....core.checks import Array
from ....core.jit import helper, inlined
from ...kinds.surfaces import ANYTHING, FLOOR, WALLS
from ...obstacles import frictions
from ...parts import Parts
from ...tables import table
from ...tracks import Piece
from ..workspace import FIRST_TRACK, FIRST_WALL, GROUND, WIRE, Rule, Workspace

# The kinetic and the static coefficient, the bounce, and the scenery that is touched, or else 0
Law = tuple[float, float, float, int]
COEFFICIENTS = ("friction", "static_friction", "bounce", "rolling_friction", "sticky")


def plan_rules(s: Parts, points: Array) -> Array:
    """Each part's Rules, from the weakest to the strongest. The plan's `points` learn theirs."""
    made = s.surfaces
    if not len(made):
        return table(Rule, 0)
    ranks = np.arange(len(made)) + len(made) * (made["b"] != ANYTHING)
    both = np.append(np.arange(len(made)), np.flatnonzero(made["b"] >= 0))
    parts = np.append(made["a"], made["b"][both[len(made) :]])
    others = np.append(made["b"], made["a"][both[len(made) :]])
    rules = table(Rule, len(both), other=others, rank=ranks[both])
    for name in COEFFICIENTS:
        rules[name] = made[name][both]
    static = rules["static_friction"]
    static[static < 0] = rules["friction"][static < 0]
    counts = np.bincount(parts, minlength=len(points))
    points["first_rule"], points["stop_rule"] = counts.cumsum() - counts, counts.cumsum()
    points["is_plain"][parts[rules["sticky"] > 0]] = False
    return rules[np.lexsort((rules["rank"], parts))]


@inlined
def usual_law(work: Workspace, scenery: int) -> Law:
    return work.frame.mu, work.frame.mu, work.frame.bounce, scenery


@inlined
def law_of(work: Workspace, piece: Piece) -> Law:
    kinetic, static = frictions(piece, work.frame.mu)
    bounce = work.frame.bounce if piece.bounce < 0 else piece.bounce
    return kinetic, static, bounce, FIRST_TRACK - piece.track


@helper
def agreed_law(work: Workspace, a: int, b: int, law: Law) -> tuple[float, ...]:
    """Each of the COEFFICIENTS, between the parts of two nodes, or one and the scenery."""
    kinetic, static, bounce, scenery = law
    found = kinetic, static, bounce, 0.0, 0.0
    if scenery == WIRE:
        return found
    one = work.points[work.points[work.nodes[b if a == GROUND else a].point].center]
    own, stop = one.first_rule, one.stop_rule
    other = FLOOR if scenery == FIRST_WALL else WALLS if WIRE < scenery < 0 else ANYTHING
    theirs = their_stop = 0
    if scenery == 0:
        other = work.points[work.nodes[b].point].center
        theirs, their_stop = work.points[other].first_rule, work.points[other].stop_rule
    while own < stop or theirs < their_stop:  # the two lists, merged by rank
        is_own = theirs == their_stop or (
            own < stop and work.rules[own].rank < work.rules[theirs].rank
        )
        rule = work.rules[own if is_own else theirs]
        own, theirs = own + is_own, theirs + (not is_own)
        if rule.other == ANYTHING or (is_own and rule.other == other):
            found = (
                said(rule.friction, found[0]), said(rule.static_friction, found[1]),
                said(rule.bounce, found[2]), said(rule.rolling_friction, found[3]),
                said(rule.sticky, found[4]),
            )  # fmt: skip
    return found[0], max(found[0], found[1]), 0.0 if found[4] else found[2], found[3], found[4]


@inlined
def said(value: float, otherwise: float) -> float:
    return value if value >= 0 else otherwise
