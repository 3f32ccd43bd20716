"""The accurate solver beside Box2D 3 and MuJoCo, all at 16 substeps, with each one's error."""

import math

import mujoco
import numpy as np
import pyb2d3

import verlet_nb as vn

from ..world import setups
from .timing import in_turns

SUBSTEPS = 16


class Ours:
    def __init__(self, world):
        self.world = world.copy()
        self.step = self.world.step

    def state(self):
        return self.world.positions, self.world.velocities


class Box2D:
    """The points as bodies that do not turn, and the links as rigid distance joints."""

    def __init__(self, world):
        self.world = pyb2d3.World(gravity=(0, -world.gravity))
        self.world.sleeping_enabled = False
        self.bodies = []
        for place, mass, pinned in zip(world.positions.tolist(), world.masses, world.pinned):
            make = self.world.create_static_body if pinned else self.world.create_dynamic_body
            self.bodies.append(body := make(position=tuple(place), fixed_rotation=True))
            if not pinned:
                data = body.mass_data
                data.mass = mass
                body.mass_data = data
        for (a, b), length in zip(world.links.tolist(), world.lengths):
            if not world.pinned[[a, b]].all():
                ends = {"body_a": self.bodies[a], "body_b": self.bodies[b]}
                self.world.create_distance_joint(**ends, length=length)

    def step(self):
        self.world.step(1 / 60, SUBSTEPS)

    def state(self):
        return np.array([(b.position, b.linear_velocity) for b in self.bodies]).swapaxes(0, 1)


class MuJoCo:
    """Nested hinges from the first point, with the default integrator.

    A link that ends at a pin closes a loop, and is a tendon of fixed length, as stiff as is stable.
    """

    def __init__(self, world):
        spec, x = mujoco.MjSpec(), np.pad(world.positions, ((0, 0), (0, 1)))
        spec.option.timestep, spec.option.gravity = 1 / 60 / SUBSTEPS, (0, -world.gravity, 0)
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
        self.data = mujoco.MjData(self.model)

    def step(self):
        mujoco.mj_step(self.model, self.data, SUBSTEPS)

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


def cloth():
    world = vn.World(size=(20, 20))
    world.cloth((5, 18), 50, 50, 0.1, pin_every=1)
    drop, lean = 18 - world.positions[:, 1], math.radians(25)
    world.positions += drop[:, None] * (math.sin(lean), 1 - math.cos(lean))  # so that it swings
    return world


def rope():
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (3 * 0.5**0.5, -3 * 0.5**0.5), 139, end_mass=100).points[0])
    return world


def race(title, world, *rivals, seconds=4):
    """The energy's error is a share of the most kinetic energy that we reach."""
    engines, start = [kind(world) for kind in (Ours, *rivals)], world.measure()["energy"]
    times, measured = [], []
    for _ in range(12 * seconds):
        times.append(in_turns(*(engine.step for engine in engines), rounds=5))
        for engine in engines:
            world.positions, world.velocities = engine.state()
            measured.append([world.measure()[name] for name in ("stretch", "energy", "kinetic")])
    stretch, energy, kinetic = np.reshape(measured, (-1, len(engines), 3)).T
    for k, (engine, time) in enumerate(zip(engines, np.median(times, axis=0))):
        error = np.abs(energy[k] - start).max() / kinetic[0].max()
        ratio = np.median(np.divide(times, np.array(times)[:, :1])[:, k])
        print(
            f"  {title}, {type(engine).__name__}: {1e3 * time:.3f} ms (×{ratio:.2f}), "
            f"stretch {stretch[k].max():.1e}, energy {error:.1e}",
            flush=True,
        )


def orbit():
    world = vn.World(gravity=0, walls=False)
    world.point((0.5, 0), velocity=(0, 3**0.5))
    world.add_force(lambda x, v, t: -x / np.linalg.norm(x) ** 3)
    print(f"  orbit with a Python force: {1e3 * in_turns(world.step, rounds=600)[0]:.3f} ms")


def compare():
    race("cloth of 50×50", cloth(), Box2D)
    race("weighted rope of 140", rope(), Box2D, MuJoCo)
    race("coupled pendulums", setups.coupled_pendulums(), Box2D, MuJoCo, seconds=30)
    orbit()
