"""Measure a whole World: its energies, its momenta, and its worst stretch and tension."""

import math

from ...core.jit import Column, Floats, Vectors, helper, kernel
from ..geometry import direction, joint_offset
from .workspace import ANGLE, LINK, SPRING, STRING, Joint, Point, Workspace


@helper
def has_mass(point: Point) -> bool:
    """A pin has none, unless it is part of a rod or a box."""
    return not point.pinned or point.rigid >= 0


@helper
def energies_of(
    points: Column[Point], joints: Column[Joint], positions: Vectors, velocities: Vectors,
    spins: Floats, lengths: Floats, gravity: float, with_stretch: bool,
) -> tuple[float, float, float, float]:  # fmt: skip
    """A World's kinetic, gravitational and elastic energy (J), and the worst strain of a link.

    Height counts from y = 0.
    """
    kinetic = gravitational = elastic = stretch = 0.0
    for i in range(len(positions)):
        point, spin = points[i], math.radians(spins[i])
        kinetic += point.inertia * spin * spin / 2
        if has_mass(point):
            vx, vy = velocities[i, 0], velocities[i, 1]
            kinetic += point.mass * (vx * vx + vy * vy) / 2
            gravitational += point.mass * gravity * positions[i, 1]
    for joint in joints:
        if joint.spring_constant > 0 or (with_stretch and joint.kind == LINK):
            x, y = positions[joint.b, 0], positions[joint.b, 1]
            ux, uy = positions[joint.a, 0] - x, positions[joint.a, 1] - y
            is_bumper_or_cord = joint.kind == SPRING and joint.side != 0
            if joint.kind == ANGLE:
                vx, vy = positions[joint.c, 0] - x, positions[joint.c, 1] - y
                excess = joint.side * joint_offset(joint, ux, uy, vx, vy) - joint.play
            else:
                excess = direction(ux, uy)[2] - lengths[joint.link]
                excess *= joint.side if is_bumper_or_cord else 1.0
            excess = max(excess, 0.0) if joint.one_sided or is_bumper_or_cord else excess
            elastic += joint.spring_constant * excess * excess / 2
            if joint.kind == LINK and lengths[joint.link] > 0:
                stretch = max(stretch, abs(excess) / lengths[joint.link])
    return kinetic, gravitational, elastic, stretch


@helper
def total_energy(work: Workspace) -> float:
    x, v, gravity = work.positions, work.velocities, work.frame.gravity
    each = energies_of(work.points, work.joints, x, v, work.spins, work.lengths, gravity, False)
    return each[0] + (each[1] + each[2])


@helper
def momenta(
    points: Column[Point], x: Vectors, v: Vectors, spins: Floats
) -> tuple[float, float, float, float, float, float, float]:
    """The balls' energy of spin; and the momentum, angular momentum, mass, and its moment."""
    spinning = px = py = angular = mass = mx = my = 0.0
    for i in range(len(x)):
        point, spin = points[i], math.radians(spins[i])
        m = point.mass if has_mass(point) else 0.0
        spinning += point.inertia * spin * spin / 2
        angular += point.inertia * spin + m * (x[i, 0] * v[i, 1] - x[i, 1] * v[i, 0])
        px, py = px + m * v[i, 0], py + m * v[i, 1]
        mass, mx, my = mass + m, mx + m * x[i, 0], my + m * x[i, 1]
    return spinning, px, py, angular, mass, mx, my


@helper
def energy_about_center(points: Column[Point], v: Vectors, first: int) -> float:
    """Of a rigid body's points, as seen from their centre of mass (J)."""
    mass = px = py = energy = 0.0
    i = first
    while i >= 0:
        m = points[i].mass
        mass, px, py, i = mass + m, px + m * v[i, 0], py + m * v[i, 1], points[i].next_member
    i = first
    while i >= 0:
        ux, uy = v[i, 0] - px / mass, v[i, 1] - py / mass
        energy, i = energy + points[i].mass * (ux * ux + uy * uy) / 2, points[i].next_member
    return energy


@helper
def survey_of(
    points: Column[Point], joints: Column[Joint], x: Vectors, v: Vectors, spins: Floats,
    lengths: Floats, tensions: Floats, gravity: float,
) -> tuple[float, ...]:  # fmt: skip
    """`energies_of`; the greatest tension; rotational energy; momenta; the centre of mass."""
    tension = 0.0
    for joint in joints:
        pulls = joint.kind in (SPRING, LINK, STRING)
        tension = max(tension, tensions[joint.link] if pulls else 0.0)
    rotational, px, py, angular, mass, mx, my = momenta(points, x, v, spins)
    for body in points[len(x) :]:
        rotational += energy_about_center(points, v, body.first_member)
    cx, cy = (mx / mass, my / mass) if mass > 0 else (0.0, 0.0)
    energies = energies_of(points, joints, x, v, spins, lengths, gravity, True)
    return energies + (tension, rotational, px, py, angular, cx, cy)  # noqa: RUF005


@kernel
def survey(
    points: Column[Point], joints: Column[Joint], x: Vectors, v: Vectors, spins: Floats,
    lengths: Floats, tensions: Floats, gravity: float,
) -> tuple[float, ...]:  # fmt: skip
    return survey_of(points, joints, x, v, spins, lengths, tensions, gravity)
