"""A limit may cost time, never truth: crowds, hits, heat, and worlds of any size."""

import math
import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from scipy import integrate, stats

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.world.accurate.solver import AccurateSolver

from ..benchmarks import cases
from ..models import ROOT
from . import bodies, setups

G = 9.81
pytestmark = pytest.mark.filterwarnings("error")  # so no frame here may be inaccurate


def free(**settings):
    return vn.World(gravity=0, walls=False, **settings)


def assert_elastic(run):
    assert np.ptp(run["energy"]) <= 1e-6 * run["kinetic"].max()
    assert not run["thermal"].any()


def assert_heat_is_physical(run):
    assert (np.diff(run["thermal"]) >= 0).all()
    assert np.abs(run["energy_removed"]).max() <= 0.02 * run["kinetic"].max()


# Every hit is played


@pytest.mark.parametrize(
    "settings",
    [
        {"count": 400, "speed": 0.5, "gravity": G},
        {"count": 400, "speed": 6, "steps": 4},
        {"count": 400, "speed": 6, "steps": 1, "gravity": 25, "wind": 15},
        {"count": 2000, "speed": 6},
    ],
)
def test_an_elastic_gas_keeps_its_energy(settings):
    run = vn.record(vn.Gas(**settings), 1 if settings["count"] > 400 else 3)
    assert np.ptp(run["energy"] - run["work"]) < 1e-9 * run["kinetic"].max()
    assert not run["thermal"].any()


def test_a_thin_gas_under_gravity_is_barometric():
    world, random = vn.World(bounce=1, ground_friction=0), np.random.default_rng(0)
    for k in range(200):
        world.point((0.02 + 0.04 * k, 2), velocity=random.normal(size=2), radius=0.015)
    world.step(2400)
    run = vn.record(world, 60, positions=True, every=60)
    height = world.measure()["energy"] / (2 * 200 * G)  # kT/mg: kT is kinetic, and kT potential
    assert stats.kstest(run.positions[..., 1].ravel(), "expon", (0.015, height)).statistic < 0.03


@pytest.mark.parametrize("bounce", [0, 0.5, 0.9])
@pytest.mark.parametrize("steps", [1, 16])
def test_a_gas_that_loses_energy_settles_with_no_inaccurate_frame(bounce, steps):
    run = vn.record(vn.Gas(count=200, speed=6, gravity=25, bounce=bounce, steps=steps), 6)
    assert_heat_is_physical(run)
    assert run["kinetic"][-1] < 1e-4 * run["kinetic"].max()


@pytest.mark.parametrize("rows", [10, 20])
def test_a_break_keeps_its_energy(rows):
    world = free(bounce=1, ground_friction=0)
    world.ball((-0.5, 0.01), velocity=(5, 0))
    for i in range(rows):
        for j in range(i + 1):
            world.ball((0.1 * math.sqrt(3) * i, 0.2 * (j - i / 2)))
    assert_elastic(vn.record(world, 1))


@pytest.mark.parametrize("kind", ["ball", "box"])
@pytest.mark.parametrize(("ratio", "count"), [(1, 3), (100, 31), (1e4, 314), (1e6, 3141)])
def test_collisions_count_pi(kind, ratio, count):
    world = vn.World(gravity=0, bounce=1, size=(40, 5))
    getattr(world, kind)((1, 1)), getattr(world, kind)((2, 1), mass=ratio, velocity=(-1, 0))
    run = vn.record(world, 8)
    assert_elastic(run)
    turn = (count + count % 2) * math.atan(ratio**-0.5)  # in the plane of the two momenta
    world.step(480)
    light, heavy = world.velocities[[0, -1], 0]
    assert run["hits"][-1] == count
    assert (light, heavy) == pytest.approx(
        (ratio**0.5 * abs(math.sin(turn)), -math.cos(turn)), abs=1e-5
    )


@pytest.mark.parametrize("count", [5, 135, 250, 1000])
def test_a_blow_on_a_row_takes_its_share_of_the_closing_energy(count):
    world = free()
    world.ball((-0.25, 0), velocity=(1, 0))
    for k in range(count):
        world.ball((0.2 * k, 0))
    world.step(4)
    closing = 0.5 * count / (count + 1)
    assert world.measure()["thermal"] == pytest.approx((1 - 0.3**2) * closing, rel=1e-5)
    assert world.measure()["kinetic"] == pytest.approx(0.5 - (1 - 0.3**2) * closing, rel=1e-4)


def crowd(seed, size=1.0, count=60, **settings):
    """Balls whose masses differ by up to 10⁶, in a closed room; and for some seeds, boxes."""
    random, side = np.random.default_rng(seed), math.ceil(count**0.5)
    width = 0.4 * side * size
    world = vn.World(gravity=G * size * (seed % 2), size=(width, width), **settings)
    world.segment((0, width + 0.03 * size), (width, width + 0.03 * size), 0.03 * size)
    for k in range(count):
        place = 0.4 * size * (np.array(divmod(k, side)) + 0.5)
        motion = {"mass": 10 ** random.uniform(-3, 3), "velocity": size * random.normal(size=2)}
        if seed % 3 == 2 and k % 10 == 0:
            world.box(place, (0.2 * size, 0.15 * size), **motion)
        else:
            world.ball(place, size * random.uniform(0.05, 0.15), **motion)
    return world


@pytest.mark.parametrize("size", [0.01, 1, 1000])
@pytest.mark.parametrize(("seed", "count"), [(0, 300), (1, 300), (2, 30), (3, 60), (5, 30)])
def test_a_random_elastic_crowd_keeps_its_energy(seed, count, size):
    assert_elastic(vn.record(crowd(seed, size, count, bounce=1, ground_friction=0), 0.5))


@pytest.mark.parametrize("off", [(), ("billiards",)])
def test_a_crowd_that_plays_hits_early_is_still_maxwell_s_gas(off, monkeypatch):
    monkeypatch.setattr(AccurateSolver, "shortcuts_off", off)
    run = vn.record(vn.Gas(count=400, speed=6), 4)
    assert_elastic(run)
    # Enskog's rate for hard discs that cover 8%, with the walls' share
    radius, mean_speed = math.sqrt(0.08 / math.pi * 40 / 400), 6 * math.sqrt(math.pi) / 2
    between = 200 * 10 * 4 * radius * math.sqrt(2) * mean_speed * (1 - 7 / 16 * 0.08) / 0.92**2
    at_walls = 10 * mean_speed / math.pi * 26 * 1.18
    assert (run["hits"][-1] - run["hits"][60]) / 3 == pytest.approx(between + at_walls, rel=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_piles_come_to_rest_and_their_heat_never_falls(seed):
    run = vn.record(bodies.pile(50, seed), 6)
    assert_heat_is_physical(run)
    assert run["kinetic"][-1] < 1e-6 and np.ptp(run["thermal"][-30:]) < 1e-4


@pytest.mark.filterwarnings("ignore:.*accura")  # such a net may be marked, but not heated
def test_a_net_of_strings_that_hangs_still_makes_no_heat():
    world = vn.World(walls=False)
    world.cloth((0, 0), 20, 20, 0.1, slack=True, pin_every=1)
    world.step(60)
    assert world.measure()["thermal"] < 1e-6


def test_what_a_stack_throws_up_is_not_missed():
    """The light ball leaves seven times as fast as anything was when its pairs were found."""
    world = vn.World(gravity=0, bounce=1, ground_friction=0)
    for k, mass in enumerate((1e6, 1e3, 1)):
        world.ball((1, 0.102 + 0.201 * k), mass=mass, velocity=(0, -1))
    target = world.ball((1, 0.764))
    world.step(2)
    assert world.velocities[target, 1] == pytest.approx(7, rel=0.01)


def test_a_point_with_no_radius_hits_a_box_a_rod_and_a_ball():
    world = free(bounce=0)
    targets = (
        world.box((1, 0)).points[-1],
        world.rod((1, 1.5), (1, 2.5)).points[1],
        world.ball((1, 4)),
    )
    for y in (0, 2, 4):
        world.point((0, y), velocity=(50, 0))
    world.step(3)
    assert world.velocities[[*targets, -3, -2, -1], 0] == pytest.approx(25)


# Friction in a hit


def by_hertz(mu, radius=0.0286):
    """A ball at 2 m/s hits two, with Hertz's contacts. The spin (°/s) of the upper one."""

    def rates(_, state):
        cue, cue_speed, x, y, vx, vy, spin = state
        distance = math.hypot(x - cue, y)
        nx, ny = (x - cue) / distance, y / distance
        push = 1e12 * max(2 * radius - distance, 0) ** 1.5  # over the mass
        slip = (cue_speed - vx) * -ny + -vy * nx + spin * radius
        rub = mu * push * math.tanh(slip / 1e-3)
        ax, ay = push * nx - rub * ny, push * ny + rub * nx
        return cue_speed, -2 * ax, vx, vy, ax, ay, -rub / (0.4 * radius)

    y = radius + 1e-4
    start = -math.sqrt(4 * radius**2 - y * y), 2, 0, y, 0, 0, 0
    ended = integrate.solve_ivp(rates, (0, 1e-4), start, "LSODA", rtol=1e-8, atol=1e-12)
    return math.degrees(ended.y[-1, -1])


def three_balls(bounce):
    world = free(bounce=bounce, ground_friction=0.06)
    world.ball((-0.1, 0), 0.0286, 0.17, velocity=(2, 0))
    for side in (1, -1):
        world.ball((0, side * 0.0287), 0.0286, 0.17)
    world.step(3)
    return world


def test_friction_in_a_double_hit_is_that_of_hertz_s_contacts():
    assert three_balls(1).spins[1] == pytest.approx(by_hertz(0.06), rel=0.05)
    world = three_balls(0.95)
    assert world.spins[1] == pytest.approx(144, rel=0.05)
    assert world.measure()["kinetic"] / 0.34 == pytest.approx(0.91, abs=0.005)


@pytest.mark.parametrize("seed", range(12))
def test_a_rough_elastic_rod_gains_nothing_from_the_floor(seed):
    random, world = np.random.default_rng(seed), vn.World(gravity=0, bounce=1, ground_friction=1)
    tip = np.array([np.cos(turn := random.uniform(0.2, 2.9)), np.sin(turn)])
    world.rod((4, 0.01), (4, 0.01) + tip, velocity=(random.uniform(-3, 3), -1))
    run = vn.record(world, 0.2)
    assert (np.diff(run["energy"]) < 1e-9).all() and run["hits"][-1] > 0
    assert np.abs(run["energy_removed"]).max() < 1e-4 * run["energy"][0]


@pytest.mark.parametrize("friction", [0, 0.2])
def test_a_weight_bounces_off_its_pulley_at_any_step_count(friction):
    def heat(steps):
        world = vn.World(bounce=1, ground_friction=friction, steps=steps)
        world.pin(pulley := world.ball((6.13, 1.56), 0.25, 0.89, "disc"))
        heavy = world.ball((5.88, 0.56), 0.12, 0.89, velocity=(0.925, 0))
        world.string(heavy, world.ball((6.38, 0.76), 0.12, 0.18), over=[pulley])
        return vn.record(world, 1.5)["thermal"][-1]

    assert [heat(16), heat(17), heat(64)] == pytest.approx([heat(256)] * 3, rel=2e-3)


# Size does not matter, and recording is stepping


@pytest.mark.parametrize("seed", range(12))
def test_a_world_moves_alike_at_any_size(seed):
    usual = vn.record(setups.playground(seed), 1, positions=True)
    assert_heat_is_physical(usual)
    for size in (0.01, 1000):
        world = setups.playground(seed, size)
        world.step(60)
        assert world.positions / size == pytest.approx(usual.positions[-1], abs=1e-3)


def move_a_pin(world):
    pin = world.pinned.argmax()
    world.pin(pin, world.positions[pin] - (0, 0.01))


def wind(world):
    world.lengths[-1] += 0.005


@pytest.mark.parametrize(
    "edit", [move_a_pin, wind, lambda world: world.unlink(len(world.links) - 1)]
)
@pytest.mark.parametrize("seed", range(6))
def test_a_recording_equals_stepping_after_an_edit(seed, edit):
    world = setups.playground(seed)
    world.pin(top := world.point((7.9, 4.9)))
    world.link(top, world.point((7.9, 4)))
    world.step(1 + seed % 3)
    edit(world)
    run = vn.record(world, 0.5)
    for frame in range(1, len(run)):
        world.step()
        assert world.measure() == {name: run[name][frame] for name in run.names}


def test_the_tension_after_a_moved_pin_is_the_weight():
    world = vn.World()
    world.link(top := world.point((4, 4)), world.point((4, 3)))
    world.pin(top, (4, 3.99))
    assert vn.record(world, 5)["tension"][-1] == pytest.approx(G)


# What is out of reach says so


@pytest.mark.parametrize("solver", ["accurate", "classic"])
@pytest.mark.parametrize("go", [vn.World.step, lambda world: vn.record(world, 1)])
def test_a_point_beyond_a_wall_is_named(solver, go):
    world = vn.World(solver=solver)
    world.point((10, 2), radius=0.1)
    with pytest.warns(UserWarning) as said:
        go(world)
    assert "Point 0 is at (10, 2), beyond the floor or a wall" in str(said[0].message)


@pytest.mark.parametrize("kind", ["ball", "box"])
def test_a_heap_in_one_place_is_refused_and_nothing_is_lost(kind):
    world = vn.World()
    for _ in range(200):
        getattr(world, kind)((4, 2))
    before = world.measure()
    with pytest.raises(ValueError, match="lie inside each other"):
        world.step()
    assert world.measure() == before and world.time == 0


def caught_ball(bounce):
    world = vn.World(gravity=0, bounce=bounce, ground_friction=0, size=(0.2, 5))
    world.ball((0.1, 1), velocity=(1, 0))
    return world


def crushed_ball():
    world = vn.World(gravity=0)
    world.ball((0.1, 1))
    world.drive(world.point((0.35, 1), radius=0.1), lambda t: (0.35 - 5 * t, 1))
    return world


def stiff_spring():
    world = vn.World()
    world.pin(top := world.point((4, 4)))
    world.spring(top, world.point((4, 3), 1e-3), k=1e9)
    return world


def flicked_rope():
    world = vn.Rope(segments=3)
    world.grab(world.positions[-1])
    world.velocities[1] = 60, 60
    return world


@pytest.mark.parametrize("make", [lambda: caught_ball(1), crushed_ball, stiff_spring, flicked_rope])
def test_a_limit_that_changes_the_physics_marks_the_frame(make):
    with pytest.warns(UserWarning, match="inaccurate"):
        run = vn.record(make(), 1 / 30)
    assert run["compromise"].any() and (np.diff(run["thermal"]) >= 0).all()


def test_a_caught_ball_that_loses_energy_just_stops():
    run = vn.record(caught_ball(0.9), 0.1)
    assert (run["kinetic"][-1], run["thermal"][-1]) == pytest.approx((0, 0.5))


ENDLESS = """
import signal, verlet_nb as vn
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
world = vn.World(gravity=0, bounce=1, ground_friction=0, size=(0.2000004, 5), dt=10)
world.ball((0.1000002, 1), velocity=(1000, 0))
vn.Rope().step()
try:
    print("stepping", flush=True)
    world.step()
except KeyboardInterrupt:
    print(world.time, world.velocities[0, 0])
"""


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_a_frame_of_billions_of_hits_can_be_interrupted():
    command = [sys.executable, "-c", ENDLESS]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "stepping\n"
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "0.0 1000.0\n"
        finally:
            process.kill()


def test_a_small_pendulum_on_earth_needs_no_more_substeps_than_it_is_given():
    run = vn.record(vn.Pendulum(length=0.1, angle=15, dt=0.05, steps=9), 5)
    assert (run["substeps"][1:] == 9).all()


def test_the_double_four_bar_keeps_its_energy():
    run = vn.record(setups.double_four_bar(), 10)
    assert np.ptp(run["energy"]) < 1e-3 and run["center_y"].min() < -0.6  # it goes right round


# Taut ropes and heaps


@pytest.mark.parametrize("size", [(16, 12), (30, 30)])
def test_a_cloth_s_top_row_needs_no_shorter_substeps(size):
    run = vn.record(setups.cloth(*size), 1)
    assert np.median(run["substeps"]) == 16 and not run["compromise"].any()
    assert np.ptp(run["energy"]) < 1e-4 * run["kinetic"].max()


def test_a_cloth_s_columns_and_pins_bear_its_weight():
    world = vn.World()
    world.cloth((2, 4), 7, 5)
    world.step(120)
    on_pins = sum(world.forces(pin)["pin"][1] for pin in (0, 3, 6))
    assert on_pins == pytest.approx(35 * 9.81, rel=1e-4)
    assert world.forces(8)["tension"][1] == pytest.approx(9.81, rel=1e-4)
    assert np.abs(np.sum([*world.forces(1).values()], axis=0)).max() < 1e-3


def test_a_plucked_taut_rope_gains_no_energy():
    world = vn.World(gravity=0)
    world.cloth((2, 4), 7, 5)
    world.velocities[1, 1] = 2
    for _ in range(30):
        world.step()
        assert world.measure()["energy"] < 2


def test_a_solid_rope_falls_in_a_heap_truly():
    run = vn.record(cases.solid_rope(), 3)
    assert not run["compromise"].any() and run["stretch"].max() < 1e-3
    assert abs(run["energy_removed"][-1]) < 2e-3 * run["thermal"][-1]


def test_boxes_that_outgrow_their_table_do_so_uncompiled_too():
    world = bodies.pile(10)
    world.step(50)
    twins = world.copy(), world.copy()
    twins[0].step()
    with jit.uncompiled():
        twins[1].step()
    assert np.array_equal(twins[0].positions, twins[1].positions)


@pytest.mark.parametrize("seed", range(6))
def test_balls_of_any_mix_of_sizes_all_find_each_other(seed):
    """They are in several grids, with cells on both sides of 0, and points with no size."""
    random, world, balls = (
        np.random.default_rng(seed),
        vn.World(gravity=0, walls=False, bounce=1),
        [],
    )
    for _ in range(10 * 2**seed):
        place, radius = random.uniform(-3, 3, 2), random.choice([0, 0.01, 0.05, 0.2, 1])
        if all(math.dist(place, other) > radius + size + 0.01 for other, size in balls):
            balls.append((place, radius))
            world.point(place, radius=radius, velocity=-place)
    run, radii = vn.record(world, 1.5, positions=True), world.radii
    distances = np.linalg.norm(run.positions[:, None] - run.positions[:, :, None], axis=3)
    assert run["hits"][-1] > 0
    assert (distances >= (radii + radii[:, None] - 1e-4) * (1 - np.eye(len(radii)))).all()
