"""The lessons' diagrams. Each is a few shapes on a board 10 wide and 4 high."""

from typing import Any

import numpy as np

from ..core import checks
from ..core.colors import BLUE, FAINT, GREEN, GREY, INK, ORANGE, RED, SKY
from ..core.picture import Arrows, Discs, Labels, Lines, Picture, Polygons, Shape


def diagram(name: str) -> None:
    """Draw one of the lessons' diagrams."""
    from ..figures.stills import draw

    shapes = DIAGRAMS[checks.choice("name", name, DIAGRAMS)]()
    ax = draw(Picture(*shapes, bounds=(0, 0, 10, 4), background="white"))
    ax.set_axis_off()


def say(x: float, y: float, words: str, color: str = INK, align: str = "center") -> Shape:
    return Labels((x, y), words, color, size=0.29, align=align)


def arrow(start: Any, end: Any, color: str = INK) -> Shape:
    return Arrows(start, np.subtract(end, start), color, 0.035)


def arc(center: Any, radius: float, first: float, last: float) -> Any:
    turns = np.radians(np.linspace(first, last, 60))
    return center + radius * np.column_stack([np.cos(turns), np.sin(turns)])


def rope() -> list[Shape]:
    points = arc((5.8, 5.2), 4.2, 205, 295)[::8]
    return [
        Lines(points, BLUE, 0.05), Discs(points[1:], 0.12), Discs(points[0], 0.15, INK),
        say(1.7, 3.45, "the pin", INK, "right"), say(3.45, 2.15, "a point", BLUE, "left"),
        say(4.6, 0.7, "a link keeps its length", BLUE),
        arrow(points[-1], points[-1] - (0, 1), RED), say(7.5, 0.7, "gravity", RED, "left"),
    ]  # fmt: skip


def verlet() -> list[Shape]:
    previous, now, ahead, after = (1.2, 1), (4.2, 2.2), (7.2, 3.4), (7.2, 2.1)
    return [
        Discs([previous, now, after], 0.13, [GREY, BLUE, GREEN]),
        arrow(previous, now, GREY), arrow(now, ahead, BLUE), arrow(ahead, after, RED),
        say(1.2, 0.55, "previous", GREY), say(4.3, 1.75, "x", BLUE), say(7.2, 1.65, "next", GREEN),
        say(2.5, 2.05, "the last move", GREY, "right"),
        say(5.5, 3.2, "the same again", BLUE, "right"),
        say(7.45, 2.8, "a · dt²", RED, "left"),
    ]  # fmt: skip


def relax() -> list[Shape]:
    p, q, new = (1.5, 3), (8.5, 3), [(3, 1.3), (7, 1.3)]
    return [
        Lines([p, q], GREY, dashed=True), Lines(new, BLUE, 0.06),
        Lines([[(x, 1.3), (x, 3)] for x, _ in new], FAINT), Discs([p, q], 0.14, GREY),
        Discs(new, 0.14), arrow(p, (3, 3), RED), arrow(q, (7, 3), RED),
        say(1.1, 3, "p"), say(8.9, 3, "q"), say(5, 2.65, "before: too long", GREY),
        say(2.2, 3.45, "half the excess", RED), say(7.8, 3.45, "half the excess", RED),
        say(5, 0.85, "after: the rest length", BLUE),
    ]  # fmt: skip


def pendulum() -> list[Shape]:
    top = (4.5, 3.8)
    swing = arc(top, 2.6, 235, 305)
    bob = swing[-1]
    return [
        Lines(swing, FAINT), Lines([top, (4.5, 1)], GREY, dashed=True),
        Lines([top, bob], BLUE, 0.05),
        Lines(arc(top, 0.9, 270, 305), INK), arrow(bob, bob - (0, 1.5), GREY),
        arrow(bob, bob - (0.705, 0.493), RED), Discs([top, bob], [0.08, 0.18], [INK, BLUE]),
        say(4.87, 2.65, "θ"), say(5.6, 2.85, "L", BLUE), say(6.2, 0.6, "mg", GREY, "left"),
        say(5.4, 0.75, "mg sin θ", RED, "right"),
    ]  # fmt: skip


def follow() -> list[Shape]:
    was, leader, old = (4.2, 0.9), np.array((7.2, 2.7)), np.array((1.7, 0.9))
    new = leader + (old - leader) * 2.5 / np.hypot(*(old - leader))
    return [
        Lines([old, was], GREY, 0.05), Lines([old, new], GREY, dashed=True),
        Lines([new, leader], BLUE, 0.06), arrow(was, (7, 2.55), RED),
        Discs([old, was, new, leader], 0.14, [GREY, GREY, GREEN, BLUE]),
        say(1.7, 0.45, "old", GREY), say(7.5, 2.75, "leader", BLUE, "left"),
        say(4.55, 2.25, "new", GREEN), say(5.8, 2.75, "length", BLUE),
        say(5.9, 1.5, "the leader has moved", RED, "left"),
    ]  # fmt: skip


def release() -> list[Shape]:
    pin = (3, 3.8)
    swing, t = arc(pin, 2.4, 190, 300), np.linspace(0, 1, 40)[:, None]
    start, cut = swing[0], swing[-1]
    return [
        Lines(swing, GREY, dashed=True), Lines([[pin, start], [pin, cut]], [FAINT, INK], 0.04),
        Lines(cut + t * (4.8, 2.77) - t**2 * (0, 4.2), ORANGE, 0.04),
        arrow(cut, cut + (1.5, 0.866), GREEN), Discs([start, cut], 0.16, [GREY, RED]),
        say(1.6, 1.2, "a circle while tied", GREY), say(5.3, 2.95, "velocity at the cut", GREEN),
        say(7.5, 2.05, "then a parabola", ORANGE, "left"),
    ]  # fmt: skip


def drop() -> list[Shape]:
    return [
        Polygons([(4.1, 0), (4.4, 0), (4.4, 4), (4.1, 4)], FAINT),
        Polygons(arc((3.415, 2), 1.6, -52, 52), SKY),
        arrow((4.65, 1.9), (4.65, 0.2), RED), arrow((4.65, 2.1), (4.65, 3.8), GREEN),
        Lines([(3.85, 2), (3.85, 3.26)], INK), say(3.65, 2.63, "r", INK, "right"),
        say(3.9, 0.5, "glass", GREY, "right"),
        say(5.2, 3.2, "hold: grows with r", GREEN, "left"),
        say(5.2, 0.8, "weight: grows with r³", RED, "left"),
    ]  # fmt: skip


def model() -> list[Shape]:
    boxes = {"reset": (1.2, 2), "advance": (4, 2), "picture": (6.8, 3.1), "measure": (6.8, 0.9)}
    corners = np.array([(-0.85, -0.35), (0.85, -0.35), (0.85, 0.35), (-0.85, 0.35)])
    again = arc((4, 2.6), 0.5, -20, 200)
    return [
        Polygons([corners + at for at in boxes.values()], "#d7e9f4"),
        *(say(*at, name) for name, at in boxes.items()),
        arrow((2.1, 2), (3.1, 2)), arrow((4.9, 2.1), (5.9, 3)), arrow((4.9, 1.9), (5.9, 1)),
        Lines(again, INK, 0.035), arrow(again[-10], again[-1]), say(4, 3.45, "every frame", GREY),
        say(7.85, 3.1, "views, GIFs", GREY, "left"), say(7.85, 0.9, "plots, CSV", GREY, "left"),
    ]  # fmt: skip


DIAGRAMS = {f.__name__: f for f in (rope, verlet, relax, pendulum, follow, release, drop, model)}
