"""A World's twin in each other engine. `state` gives the positions and velocities of its points.

A twin has the links, or else the balls, the boxes, the walls and a lid. Nothing in it sleeps.
"""

import math
from typing import NamedTuple

import mujoco
import numpy as np
import pyb2d3
import pymunk


class Part(NamedTuple):
    """A point or a box. Places and velocities are x + iy."""

    place: complex
    velocity: complex
    angle: float
    mass: float
    inertia: float  # infinite if it cannot spin
    radius: float
    size: tuple | None
    pinned: bool
    arms: np.ndarray  # from its centre to its points, when its angle is 0


def parts_of(world):
    x, v, s = world.positions @ (1, 1j), world.velocities @ (1, 1j), world._tables
    for a, width, height in s.rigids[["a", "width", "height"]].tolist():
        angle, mass = np.angle(x[a + 1] - x[a]), world.masses[a : a + 5].sum()
        arms, inertia = (x[a : a + 5] - x[a + 4]) / np.exp(1j * angle), (width**2 + height**2) / 12
        yield Part(x[a + 4], v[a + 4], angle, mass, mass * inertia, 0, (width, height), False, arms)
    for i in range(0 if len(s.rigids) else len(x)):
        mass, radius, share = s.points[["mass", "radius", "inertia"]][i].tolist()
        inertia = share * mass * radius**2 or math.inf
        yield Part(x[i], v[i], 0, mass, inertia, radius, None, world.pinned[i], np.zeros(1))


def walls_of(world):
    """The ends of four segments of radius 0.5 m, if anything can meet them."""
    width, top = world.size[0], world.size[1] if len(world._tables.obstacles) else 50
    ends = [(-0.5, -0.5), (width + 0.5, -0.5), (width + 0.5, top + 0.5), (-0.5, top + 0.5)]
    return [] if len(world.links) else [(ends[k - 1], ends[k]) for k in range(4)]


def links_of(world):
    ends = zip(world.links.tolist(), world.lengths)
    return [(a, b, length) for (a, b), length in ends if not world.pinned[[a, b]].all()]


def points_of(parts, motions):
    """From each part's position, velocity, angle and spin."""
    found = []
    for part, (place, velocity, angle, spin) in zip(parts, motions):
        arms = part.arms * np.exp(1j * angle)
        found.append([complex(*place) + arms, complex(*velocity) + 1j * spin * arms])
    both = np.hstack(found)
    return np.stack([both.real, both.imag], axis=2)


def xy(number):
    return float(number.real), float(number.imag)


class Ours:
    def __init__(self, world):
        self.world = world.copy()
        self.step = self.world.step

    def state(self):
        return self.world.positions, self.world.velocities


class Pymunk:
    """Links are pin joints."""

    def __init__(self, world, substeps=16, iterations=10, slop=1e-3):
        space = self.space = pymunk.Space()
        space.gravity, space.iterations, space.collision_slop = (
            (0, -world.gravity),
            iterations,
            slop,
        )
        self.parts, self.bodies, self.substeps = [*parts_of(world)], [], substeps
        shapes = [pymunk.Segment(space.static_body, *ends, 0.5) for ends in walls_of(world)]
        for part in self.parts:
            kind = pymunk.Body.STATIC if part.pinned else pymunk.Body.DYNAMIC
            self.bodies.append(body := pymunk.Body(part.mass, part.inertia, kind))
            body.position, body.velocity, body.angle = xy(part.place), xy(part.velocity), part.angle
            if part.size:
                shapes.append(pymunk.Poly.create_box(body, part.size))
            elif part.radius:
                shapes.append(pymunk.Circle(body, part.radius))
        for shape in shapes:  # it multiplies those of the two shapes
            shape.friction, shape.elasticity = world.ground_friction**0.5, world.bounce**0.5
        joints = [pymunk.PinJoint(self.bodies[a], self.bodies[b]) for a, b, _ in links_of(world)]
        space.add(*self.bodies, *shapes, *joints)

    def step(self):
        for _ in range(self.substeps):
            self.space.step(1 / 60 / self.substeps)

    def state(self):
        motions = ((b.position, b.velocity, b.angle, b.angular_velocity) for b in self.bodies)
        return points_of(self.parts, motions)

    def overlap(self):
        """The deepest, in metres."""
        shapes = (shape for body in self.bodies for shape in body.shapes)
        hits = (hit for shape in shapes for hit in self.space.shape_query(shape))
        return max((-p.distance for hit in hits for p in hit.contact_point_set.points), default=0)


class Box2D:
    """Links are rigid distance joints. It looks for contacts once in 16 substeps.

    Its contacts are springs, which are made stiffer in step with the substeps.
    """

    def __init__(self, world, substeps=16):
        self.world = pyb2d3.World(gravity=(0, -world.gravity), restitution_threshold=0.04)
        self.world.sleeping_enabled, self.steps = False, substeps // 16
        self.world.set_contact_tuning(30 * self.steps, 10, 3)
        self.parts, self.bodies = [*parts_of(world)], []
        surface = pyb2d3.surface_material(friction=world.ground_friction, restitution=world.bounce)
        shape = pyb2d3.shape_def(material=surface)
        for p, q in walls_of(world):
            self.world.create_static_body().create_shape(shape, pyb2d3.capsule(p, q, 0.5))
        for part in self.parts:
            make = self.world.create_static_body if part.pinned else self.world.create_dynamic_body
            body = make(position=xy(part.place), fixed_rotation=math.isinf(part.inertia))
            body.set_transform(xy(part.place), pyb2d3.make_rot(part.angle))
            if part.size:
                body.create_shape(shape, pyb2d3.box(part.size[0] / 2, part.size[1] / 2))
            elif part.radius:
                body.create_shape(shape, pyb2d3.circle(radius=part.radius))
            if not part.pinned:
                data = body.mass_data
                data.mass, data.rotational_inertia = (
                    part.mass,
                    np.nan_to_num(part.inertia, posinf=0),
                )
                body.mass_data, body.linear_velocity = data, xy(part.velocity)
            self.bodies.append(body)
        for a, b, length in links_of(world):
            ends = {"body_a": self.bodies[a], "body_b": self.bodies[b]}
            self.world.create_distance_joint(**ends, length=length)

    def step(self):
        for _ in range(self.steps):
            self.world.step(1 / 60 / self.steps, 16)

    def state(self):
        motions = (
            (b.position, b.linear_velocity, b.angle, b.angular_velocity) for b in self.bodies
        )
        return points_of(self.parts, motions)


class MuJoCo:
    """Nested hinges from the first point, with the default integrator.

    A link that ends at a pin closes a loop, and is a tendon of fixed length, as stiff as is stable.
    """

    def __init__(self, world, substeps=16):
        spec, x = mujoco.MjSpec(), np.pad(world.positions, ((0, 0), (0, 1)))
        spec.option.timestep, spec.option.gravity = 1 / 60 / substeps, (0, -world.gravity, 0)
        ends, self.start = {0: (spec.worldbody, x[0])}, world.positions.copy()
        for a, b in world.links.tolist():
            parent, place = ends[a]
            if world.pinned[b]:
                close_loop(spec, parent, place, x[b])
                continue
            link, mass = x[b] - x[a], world.masses[b]
            body = parent.add_body(name=str(b), pos=place, mass=mass, ipos=link, inertia=[1e-9] * 3)
            body.explicitinertial, ends[b] = True, (body, link)
            body.add_joint(axis=(0, 0, 1))
        self.model, self.free = spec.compile(), np.flatnonzero(~world.pinned)
        self.data, self.substeps = mujoco.MjData(self.model), substeps

    def step(self):
        mujoco.mj_step(self.model, self.data, self.substeps)

    def state(self):
        mujoco.mj_kinematics(self.model, self.data), mujoco.mj_comPos(self.model, self.data)
        x, v, slopes = self.start.copy(), 0 * self.start, np.zeros((3, self.model.nv))
        for i in self.free:
            body = self.model.body(str(i)).id
            mujoco.mj_jacBodyCom(self.model, self.data, slopes, None, body)
            x[i], v[i] = self.data.xipos[body, :2], slopes[:2] @ self.data.qvel
        return x, v


def close_loop(spec, body, place, pin):
    body.add_site(name="knot", pos=place), spec.worldbody.add_site(name="pin", pos=pin)
    tendon = spec.add_tendon(name="link")
    tendon.wrap_site("knot"), tendon.wrap_site("pin")
    stiff = {"solref": (2 * spec.option.timestep, 1), "solimp": (0.9999, 0.9999, 0.001, 0.5, 2)}
    spec.add_equality(type=mujoco.mjtEq.mjEQ_TENDON, name1="link", **stiff).data[:] = 0
