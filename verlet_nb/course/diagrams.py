"""The lessons' diagrams. Each is a few shapes on a board 10 wide and 4 high."""

from typing import Any

import numpy as np

from .. import simple
from ..core import checks
from ..core.colors import BLUE, FAINT, GREEN, GREY, INK, ORANGE, RED, SKY
from ..core.language import tr
from ..core.picture import Arrows, Discs, Labels, Lines, Picture, Polygons, Shape


def diagram(name: str, ax: Any = None) -> None:
    """Draw one of the lessons' diagrams, on these matplotlib Axes or on new ones."""
    from ..figures.stills import draw

    shapes = DIAGRAMS[checks.choice("name", name, DIAGRAMS)]()
    ax = draw(Picture(*shapes, bounds=(0, 0, 10, 4), background="white"), ax)
    ax.set_axis_off()


def small_plots() -> None:
    """Make matplotlib's figures fit a small screen, and give them the language's fonts."""
    from ..figures import axes

    axes.use_small_figures()


def say(x: float, y: float, words: str, color: str = INK, align: str = "center") -> Shape:
    return Labels((x, y), tr(words), color, size=0.29, align=align)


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
        say(5.5, 3.2, "the same move again", BLUE, "right"),
        say(7.45, 2.8, "a · dt²", RED, "left"),
    ]  # fmt: skip


def kicks() -> list[Shape]:
    start, end = np.array((2.6, 1.3)), np.array((6.6, 1.7))
    old, middle, new = np.array((1.6, 1.06)), np.array((1.6, 0.16)), np.array((1.6, -0.74))
    return [
        Lines([start, end], GREY, dashed=True), Discs([start, end], 0.13, [BLUE, GREEN]),
        arrow(start, start + old, GREY), arrow(start + old, start + middle, RED),
        arrow(start, start + middle, BLUE), arrow(end, end + middle, BLUE),
        arrow(end + middle, end + new, RED), arrow(end, end + new, GREEN),
        say(3.2, 2.1, "v", GREY), say(8.2, 0.6, "next v", GREEN),
        say(4.2, 2.7, "1. half a kick", RED), say(5.4, 1.15, "2. the move", BLUE),
        say(8.2, 2.25, "3. half a kick", RED), say(2.3, 1.3, "x", BLUE, "right"),
    ]  # fmt: skip


def bounds() -> list[Shape]:
    previous, below, back, ahead = (1.5, 3.4), (4.5, 0.5), (4.5, 1.5), (6.9, 1.5)
    return [
        Polygons([(0, 0), (10, 0), (10, 1.5), (0, 1.5)], FAINT),
        arrow(previous, below, GREY), arrow(below, back, RED), arrow(back, ahead, BLUE),
        Discs([previous, below, back], 0.13, [GREY, GREY, GREEN]),
        say(4.2, 0.4, "the move ends here", GREY, "right"),
        say(4.75, 0.9, "put it back", RED, "left"), say(9.7, 0.4, "the floor", GREY, "right"),
        say(4.8, 1.95, "it slides on, more and more slowly", BLUE, "left"),
    ]  # fmt: skip


def pick() -> list[Shape]:
    points, pointer = arc((5, 5.6), 4.2, 215, 330)[::7], np.array((6.3, 0.95))
    chosen = points[np.hypot(*(points - pointer).T).argmin()]
    return [
        Lines(arc(pointer, 0.85, 0, 360), GREY, dashed=True), Lines(points, BLUE, 0.05),
        Discs(points, 0.11), arrow(chosen, pointer, RED), Discs(chosen, 0.22, RED, ring=True),
        Discs(pointer, 0.07, INK), say(5.5, 2.1, "the nearest point", RED),
        say(6.3, 0.6, "pointer"), say(7.35, 0.6, "its reach", GREY, "left"),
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
        say(4.87, 2.65, "θ"), say(5.2, 3.35, "L", BLUE), say(6.2, 0.6, "mg", GREY, "left"),
        say(5.4, 0.75, "mg sin θ", RED, "right"), say(5.15, 1.5, "s", GREY),
        arrow(bob, bob + 0.45 * (top - bob), GREEN), say(5.95, 2.25, "tension", GREEN, "left"),
    ]  # fmt: skip


def shadow() -> list[Shape]:
    center, circle = np.array((4, 2.3)), arc((4, 2.3), 1.55, 40, 400)
    point, middle, below = circle[0], (4, 0.3), (circle[0, 0], 0.3)
    return [
        Lines(circle, FAINT, 0.04), Lines([(2.45, 0.3), (5.55, 0.3)], FAINT, 0.04),
        Lines([[point, below], [center, middle]], GREY, dashed=True),
        arrow(point, (point + center) / 2, RED), arrow(below, np.add(below, middle) / 2, RED),
        Discs([point, below, center], [0.14, 0.14, 0.05], [BLUE, BLUE, GREY]),
        say(5.8, 3.3, "circular motion", BLUE, "left"), say(4.75, 3.25, "a", RED),
        say(5.8, 0.3, "seen from the side", BLUE, "left"),
    ]  # fmt: skip


def brake() -> list[Shape]:
    pin, start, free = np.array((3, 3.8)), np.array((3, 0.9)), np.array((6, 0.9))
    end = pin + (free - pin) * 2.9 / np.hypot(*(free - pin))
    return [
        Lines(arc(pin, 2.9, 255, 330), FAINT, 0.04), Lines([pin, start], GREY, 0.05),
        Lines([pin, end], BLUE, 0.05), arrow(start, free, GREY), arrow(free, end, RED),
        Discs([pin, start, end], [0.08, 0.16, 0.16], [INK, GREY, BLUE]),
        say(4.5, 0.45, "a straight move", GREY), say(2.8, 2.3, "old direction", GREY, "right"),
        say(4.2, 3.1, "new direction", BLUE, "left"),
        say(5.95, 1.45, "up, but also backwards", RED, "left"),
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


def bend() -> list[Shape]:
    ahead, leader = np.array((8.5, 1.2)), np.array((5.5, 1.2))
    allowed = arc(leader, 3, 160, 200)
    wanted, limited = arc(leader, 3, 125, 160)[[0, -1]]
    return [
        Polygons([leader, *allowed], "#d7e9f4"), Lines([leader, (2.5, 1.2)], GREY, dashed=True),
        Lines([leader, wanted], GREY, 0.05), Lines([ahead, leader, limited], BLUE, 0.06),
        Discs([ahead, leader, wanted, limited], 0.14, [BLUE, BLUE, GREY, GREEN]),
        say(8.5, 0.75, "ahead", BLUE), say(5.7, 0.75, "leader", BLUE),
        say(4.1, 3.65, "bent too far", GREY, "left"), say(2.4, 2.3, "at the limit", GREEN, "right"),
        say(2.3, 0.9, "allowed", BLUE, "right"),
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
    """Its outline leaves the glass at the two contact angles, which are drawn further apart."""
    top, bottom, upper, lower = np.array((3, 3.4)), np.array((3, 0.6)), 35, 80
    down = np.array((np.sin(np.radians(upper)), -np.cos(np.radians(upper))))
    up = np.array((np.sin(np.radians(lower)), np.cos(np.radians(lower))))
    t, handles = np.linspace(0, 1, 50)[:, None], (top + 2.3 * down, bottom + 1.6 * up)
    curve = (1 - t) ** 3 * top + 3 * t * (1 - t) * ((1 - t) * handles[0] + t * handles[1])
    return [
        Polygons([(2.7, 0), (3, 0), (3, 4), (2.7, 4)], FAINT),
        Polygons(curve + t**3 * bottom, "#a9d3ec"),
        Lines([[top, top + 1.7 * down], [bottom, bottom + 1.5 * up]], INK, dashed=True),
        Lines(arc(top, 0.8, -90, upper - 90), GREEN, 0.05),
        Lines(arc(bottom, 0.6, 90 - lower, 90), ORANGE, 0.05),
        say(3.7, 3.05, "the small upper angle", GREEN, "left"),
        say(4.65, 0.8, "the large lower angle", ORANGE, "left"),
        arrow((3.75, 1.9), (3.75, 1.05), RED), say(4.4, 1.7, "weight: grows with r³", RED, "left"),
        Lines([(2.45, 0.6), (2.45, 3.4)], INK), say(2.3, 2, "2r", INK, "right"),
        say(2.55, 3.75, "glass", GREY, "right"),
    ]  # fmt: skip


def merge() -> list[Shape]:
    centers, radii = np.array([(2, 2.9), (2.6, 1.75)]), np.array([0.8, 0.55])
    center = radii**3 @ centers / (radii**3).sum() + (5, 0)
    return [
        Discs([*centers, center], [*radii, np.cbrt((radii**3).sum())], SKY, alpha=0.8),
        arrow(centers[0], centers[0] - (0, 2), RED), arrow(center, center - (0, 1.51), RED),
        arrow((4, 2.5), (5.5, 2.5), GREY), say(1, 2.9, "r₁", INK, "right"),
        say(3.3, 1.6, "r₂, at rest", INK, "left"), say(1.8, 1.2, "v₁", RED, "right"),
        say(7.2, 0.6, "the same water and momentum"),
    ]  # fmt: skip


def grid() -> list[Shape]:
    drops = np.random.default_rng(4).uniform((0.2, 0.2), (9.8, 3.8), (400, 2))
    drops[0], cell = (4.4, 2), 0.8
    apart = np.hypot(*(drops[:, None] - drops).T)
    drops = drops[[(apart[i, :i] > 0.6).all() for i in range(len(drops))]]
    near = [j for i, j in simple.neighbours(drops, cell) if i == 0]
    columns = [[(x, 0), (x, 4)] for x in np.arange(0, 10, cell)]
    rows = [[(0, y), (10, y)] for y in np.arange(0, 4.1, cell)]
    return [
        Polygons([(3.2, 0.8), (5.6, 0.8), (5.6, 3.2), (3.2, 3.2)], "#fbeccb"),
        Lines(columns + rows, GREY, alpha=0.5), Discs(drops, 0.22, SKY),
        Lines([drops[[0, j]] for j in near], INK), Discs(drops[0], 0.3, RED),
    ]  # fmt: skip


def model() -> list[Shape]:
    boxes = {"reset": (1.2, 2), "advance": (4, 2), "picture": (6.8, 3.1), "measure": (6.8, 0.9)}
    corners = np.array([(-0.85, -0.35), (0.85, -0.35), (0.85, 0.35), (-0.85, 0.35)])
    again = arc((4, 2.6), 0.5, -20, 200)
    return [
        Polygons([corners + at for at in boxes.values()], "#d7e9f4"),
        *(Labels(at, name, size=0.29) for name, at in boxes.items()),
        arrow((2.1, 2), (3.1, 2)), arrow((4.9, 2.1), (5.9, 3)), arrow((4.9, 1.9), (5.9, 1)),
        Lines(again, INK, 0.035), arrow(again[-10], again[-1]), say(4, 3.45, "every frame", GREY),
        say(7.85, 3.1, "views, GIFs", GREY, "left"), say(7.85, 0.9, "plots, CSV", GREY, "left"),
    ]  # fmt: skip


def slope() -> list[Shape]:
    down, out = np.array([0.906, -0.423]), np.array([0.423, 0.906])  # at 25°
    block, foot = np.array([4.3, 2.2]), np.array([8.3, 0.0])
    square = block + 0.3 * np.array([down + out, out - down, -down - out, down - out])
    along, into = block + 2 * 0.423 * down, block - 2 * 0.906 * out
    return [
        Polygons([foot, foot - 7.4 * down, (1.6, 0)], FAINT), Polygons(square, "#a9d3ec"),
        Lines([along, block - (0, 2), into], GREY, dashed=True),
        arrow(block, block - (0, 2)), arrow(block, along, GREY), arrow(block, into, GREY),
        arrow(block, block + 1.81 * out, BLUE), arrow(block, block - 0.6 * down, RED),
        say(4.45, 0.25, "weight mg", INK, "left"), say(5.2, 2.05, "mg sin θ", GREY, "left"),
        say(3.4, 0.7, "mg cos θ", GREY, "right"), say(5.2, 3.7, "normal force", BLUE, "left"),
        say(3.75, 2.85, "friction", RED, "right"), say(7.05, 0.25, "θ"),
        Lines(arc(foot, 1, 155, 180), INK),
    ]  # fmt: skip


def filming() -> list[Shape]:
    pivot, bob, below = np.array((4.2, 3.5)), np.array((5.75, 1.29)), np.array((4.2, 1.29))
    turns = np.radians(35) * np.cos(np.linspace(0, np.pi, 14))
    frames = pivot + 2.7 * np.column_stack([np.sin(turns), -np.cos(turns)])
    return [
        Discs(frames, 0.06, SKY), Lines([pivot, below, bob], GREY, dashed=True),
        Lines([pivot, bob], INK, 0.03), Discs(bob, 0.17, BLUE), Discs(pivot, 0.08, INK),
        Lines(arc(pivot, 0.8, 270, 305), RED), say(4.52, 2.45, "θ", RED),
        say(4, 3.5, "the origin is on the pivot", INK, "right"), say(5.2, 2.5, "L", INK, "left"),
        say(4.05, 2.2, "−y", GREY, "right"), say(4.9, 1.5, "x", GREY),
        say(6.1, 1.29, "track its centre", BLUE, "left"),
        say(4.2, 0.35, "one dot for each frame of the video", GREY),
    ]  # fmt: skip


def cables() -> list[Shape]:
    lamp, right, left = np.array((5, 2.4)), np.array((2.2, 1)), np.array((-2.2, 1))
    return [
        Lines([lamp + 1.5 * left, lamp, lamp + 1.5 * right], FAINT, 0.04),
        arrow(lamp, lamp + (2.2, 0), GREY), arrow(lamp + (2.2, 0), lamp + right, GREY),
        arrow(lamp, lamp + left, RED), arrow(lamp, lamp + right, RED), arrow(lamp, lamp - (0, 2)),
        Lines(arc(lamp, 1, 0, 24.4), INK), Discs(lamp, 0.14), say(6.25, 2.66, "θ"),
        say(3.9, 3.25, "T", RED), say(6.1, 3.25, "T", RED), say(6.2, 2.1, "T cos θ", GREY),
        say(7.4, 2.85, "T sin θ", GREY, "left"), say(5.2, 0.7, "weight mg", INK, "left"),
    ]  # fmt: skip


def plank() -> list[Shape]:
    arms = {"x": (3.5, 1.1), "L / 2": (5, 0.65), "L": (8, 0.2)}  # where each ends
    return [
        Lines([(1, 2.7), (9, 2.7)], FAINT, 0.12), Lines([(2, 0.2), (2, 2.7)], GREY, dashed=True),
        arrow((2, 2.7), (2, 3.9), BLUE), arrow((8, 2.7), (8, 3.25), BLUE), Discs((2, 2.7), 0.1),
        arrow((3.5, 2.7), (3.5, 1.39), BLUE), arrow((5, 2.7), (5, 2.26)),
        say(2.2, 3.6, "N₁", BLUE, "left"), say(8.2, 3.15, "N₂", BLUE, "left"),
        say(3.65, 1.8, "mg", BLUE, "left"), say(5.15, 2.25, "Mg", INK, "left"),
        say(1.8, 2.35, "pivot", INK, "right"), say(1.8, 0.65, "lever arms", GREY, "right"),
        *(arrow((2, y), (x, y), GREY) for x, y in arms.values()),
        *(say(x + 0.15, y, name, GREY, "left") for name, (x, y) in arms.items()),
    ]  # fmt: skip


DRAWN = (
    rope, verlet, kicks, bounds, relax, pick, brake, pendulum, shadow, follow, bend, release, drop,
    merge, grid, model, slope, filming, cables, plank,
)  # fmt: skip
DIAGRAMS = {function.__name__: function for function in DRAWN}
