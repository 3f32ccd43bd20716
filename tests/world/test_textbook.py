"""Surfaces, attached points, wound strings, guides and torques, against closed forms to 0.1%."""

import inspect
import math
from functools import partial

import numpy as np
import pytest
from scipy.integrate import solve_ivp, trapezoid

import verlet_nb as vn
from verlet_nb.core import jit

from . import textbook
from .bodies import G

pytestmark = pytest.mark.filterwarnings("error")
close = partial(pytest.approx, rel=1e-3)


def after(world, seconds):
    world.step(round(seconds / world.dt))
    return world


def space(**settings):
    return vn.World(gravity=0, walls=False, **settings)


@pytest.mark.parametrize(
    ("pull", "low_a", "top_a"),
    [(2, 0, 0), (9, 3 - 0.1 * G, 3 - 0.1 * G), (14, (14 - 0.5 * G) / 2, 0.2 * G)],
)
def test_a_block_on_a_block(pull, low_a, top_a):
    world, low, top = textbook.block_on_block(pull)
    speeds = after(world, 0.5).velocities[[low.center, top.center], 0]
    assert speeds == close([low_a / 2, top_a / 2], abs=1e-9)


def test_a_ballistic_pendulum():
    world, block, bullet = textbook.ballistic_pendulum()
    run = vn.record(world, 1.5, points=[block, bullet])
    assert run["point_4_y"].max() - 1 == close((0.02 * 300 / 2.02) ** 2 / (2 * G))
    assert run[f"point_{bullet}_x"][-1] == close(run["point_4_x"][-1] - 0.3, rel=1e-5)
    assert run["thermal"][-1] == close(0.02 * 300**2 / 2 * 2 / 2.02)


def test_a_follow_shot():
    world, *balls = textbook.follow_shot()
    assert after(world, 2).velocities[balls, 0] == close([2 / 7, 5 / 7])


def test_a_superball_beside_a_lump_of_clay():
    run = vn.record(textbook.superball_and_clay()[0], 1.5, points=[0, 1])
    later = run.time > 0.7
    assert run["point_0_y"][later].max() - 0.1 == close(2 * 0.81)
    assert run["point_1_y"][later] == close(0.1)


def test_a_ball_rolls_to_a_stop():
    world, ball = textbook.ball_rolls_to_a_stop()
    (normal,) = (force for force in world.free_body(ball) if force.name == "normal")
    assert normal.position == close([1 + 0.02 * 0.4, 0], abs=1e-9, rel=1e-6)
    assert after(world, 9).positions[ball, 0] - 1 == close(1.4 / (2 * 0.02 * G))
    assert world.measure()["thermal"] == close(0.7) and abs(world.spins[ball]) < 1e-3


@pytest.mark.parametrize(("tangent", "rolls"), [(0.09, False), (0.11, True)])
def test_rolling_friction_holds_a_ball_on_a_gentle_slope(tangent, rolls):
    world = vn.World(wind=G * tangent)
    world.contact(world.ball((1, 0.1)), rolling_friction=0.1)
    assert after(world, 1).velocities[0, 0] == close(rolls * G * 0.01 / 1.4, abs=1e-8)


def period(world, name):
    return vn.record(world, 20, points=[0]).period(name)


def test_a_disc_swings_from_its_rim():
    true = math.tau * math.sqrt(3 * 0.8 / (2 * G))
    assert period(textbook.disc_on_its_rim()[0], "point_0_angle") == close(true)


def test_a_wheel_with_a_mass_off_its_centre():
    true = math.tau / math.sqrt(G * 0.6 / (3 * 3 / 2 + 0.4**2))
    assert period(textbook.loaded_wheel()[0], "point_0_x") == close(true)


def test_a_beam_on_a_pivot_off_its_centre():
    world, beam = textbook.beam_on_a_pivot()
    inertia = 6 * 4**2 / 12 + 6
    assert world.forces(beam)["pin"][1] == close(6 * G * (1 - 6 / inertia))
    run = vn.record(world, 1, points=[beam])
    spin, angle = np.radians([run["point_1_spin"], run["point_1_angle"]])
    assert spin**2 == close(-2 * 6 * G * np.sin(angle) / inertia, abs=1e-9)


def test_a_yo_yo():
    world, wheel = textbook.yo_yo()
    a = G / (1 + 0.5 * 5**2)
    assert after(world, 2).velocities[wheel] == close([0, -2 * a], abs=1e-6)
    assert world.tensions[0] == close(G - a) and world.strains[0] == close(0, abs=1e-6)
    assert world.spins[wheel] == close(np.degrees(2 * a / 0.1))


@pytest.mark.parametrize(("wound", "sense"), [(0.1, 1), (-0.1, -1)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_windlass_either_way_round(wound, sense, order):
    world = vn.World()
    drum, weight = world.ball((4, 4), 0.5, 2, "disc"), world.point((3.9, 3))
    world.pin(drum)
    world.string(*(drum, weight)[::order], wound=wound)
    assert np.sign(after(world, 0.5).spins[drum]) == sense
    assert abs(world.measure()["energy_removed"]) < 1e-4


def test_a_spool_rolls_towards_the_pull():
    world, reel, _ = textbook.spool()
    a = after(world, 1).velocities[reel, 0]
    assert a == close(world.tensions[0] * (1 - 0.5) / (2 * 1.5)) and a == close(1.5 / 3.25)


def test_a_bungee_jump():
    run = vn.record(textbook.bungee_jump()[0], 10, points=[1])
    weight = 70 * G
    fall = 12 + (weight + math.sqrt(weight**2 + 2 * 150 * weight * 12)) / 150
    assert 38 - run["point_1_y"].min() == close(fall)
    assert run["energy"] == close(run["energy"][0], rel=1e-6)


def test_a_block_hits_a_spring():
    world, block = textbook.block_hits_a_spring()
    world.dt = 0.002
    run = vn.record(world, 1.5, points=[block])
    assert run["point_4_x"].max() + 0.4 - 5.5 == close(3 * math.sqrt(2 / 100))
    assert run["point_4_vx"][-1] == close(-3) and run["elastic"][-1] == 0


@pytest.mark.parametrize(("k", "damping"), [(1e2, 3), (1e5, 0), (1e4, 50)])
def test_a_bumper_never_pulls(k, damping):
    world = space()
    world.pin(world.point((0, 0)))
    world.spring(0, world.point((1.51, 0), velocity=(-1, 0)), k, 1, damping, only="push")

    def rates(_, state):
        return state[1], max(-k * state[0] - damping * state[1], 0) * (state[0] < 0)

    true = solve_ivp(rates, (0, 6 / k**0.5), (-1e-12, -1), rtol=1e-9, atol=1e-12).y[1, -1]
    world.steps = 16 if k < 1e3 or not damping else 256
    run = vn.record(world, 1.2, points=[1])
    assert run["point_1_vx"][-1] == close(true, rel=2e-3 if damping else 1e-3)
    assert run["tension"].max() <= 1e-9 and run["thermal"][-1] == close((1 - true**2) / 2, abs=2e-3)


@pytest.mark.parametrize("start", [0, 0.5, 2, 3])
def test_a_bead_on_a_cycloid_from_any_height(start):
    run = vn.record(textbook.bead_on_a_cycloid(start)[0], 20, points=[0])
    assert run.period("point_0_x") == close(4 * math.pi / math.sqrt(G))
    assert np.ptp(run["energy"]) < 1e-4 * G and run["thermal"][-1] < 1e-6


def test_a_car_on_a_full_loop():
    world, car = textbook.car_on_a_loop()
    height, world.dt, at_top = world.positions[car, 1], 0.002, []
    while world.positions[car, 0] < 7:
        world.step()
        if world.positions[car, 1] > 2.4999 and world.positions[car, 0] > 4:
            at_top.append(world.forces(car)["normal"][1])
    assert at_top and at_top == close([-2 * G * (2 * (height - 2.5) - 1)] * len(at_top))
    assert world.velocities[car, 0] == close(math.sqrt(2 * G * (height - 0.5)))


def test_friction_slows_a_bead_on_a_ring_whichever_way_that_pushes():
    for sense in (1, -1):
        world, turn = space(), sense * np.linspace(0, math.tau, 61)
        bead = world.point((1, 0), velocity=(0, 3))
        world.guide(bead, np.column_stack([np.cos(turn), np.sin(turn)]), friction=0.2)
        speed = np.hypot(*after(world, 4).velocities[bead])
        assert speed == close(3 / (1 + 0.2 * 3 * 4))
        assert world.measure()["thermal"] == close((9 - speed**2) / 2)


def test_a_bead_bounces_at_the_end_of_its_wire_and_is_hit_along_it():
    world = space(bounce=1)
    bead = world.point((0, 0), radius=0.1)
    world.guide(bead, [(-1, 0), (1, 0)])
    world.point((-0.5, 0.5), velocity=(1, -1), radius=0.1)
    along = 2 * math.sqrt(2) / 1.5 / math.sqrt(2)
    assert after(world, 0.5).velocities[bead] == close([along, 0], abs=1e-9)
    assert after(world, 1).velocities[bead] == close([-along, 0], abs=1e-9)


def test_a_motor_drives_a_car():
    world, car = textbook.motor_car()
    speed = after(world, 1).velocities[car.center, 0]
    assert speed == close(3 / 0.3 / 11) and world.measure()["work"] == close(11 * speed**2 / 2)


def test_a_motor_whose_torque_falls_with_its_speed():
    world = space()
    rotor, stator = world.ball((0, 0), 1, 2, "disc"), world.rod((3, 0), (5, 0), mass=6)
    world.add_torque(rotor, lambda angle, spin, t: 2 * (1 - spin / 600), against=stator)
    rate = math.degrees(2) * (1 + 1 / 2) / 600
    spins = after(world, 2).spins[[rotor, stator.center]]
    assert spins == close(600 * (1 - math.exp(-2 * rate)) * np.array([2, -1]) / 3)
    assert world.measure()["work"] == close(world.measure()["kinetic"], rel=1e-6)


def test_a_torsion_pendulum_with_a_damper():
    world = space()
    rod = world.rod((-1, 0), (1, 0), mass=3, spin=1000)
    world.add_torque(rod, lambda angle, spin, t: -4 * math.radians(angle))
    world.add_torque(rod, lambda angle, spin, t: -0.2 * math.radians(spin), dissipative=True)
    run, omega = vn.record(world, 5, points=[rod]), math.sqrt(4 - 0.01)
    true = 1000 / omega * np.exp(-0.1 * run.time) * np.sin(omega * run.time)
    assert run["point_1_angle"] == close(true, abs=0.01)
    assert run["thermal"][-1] == close(
        trapezoid(0.2 * np.radians(run["point_1_spin"]) ** 2, run.time)
    )


def test_a_force_on_one_part_with_its_potential():
    world = space()
    other, box = world.point((9, 9)), world.box((1, 0), mass=2)
    world.add_force(lambda x, v, t: -8 * x, on=box, potential=lambda x: 4 * x @ x)
    run = vn.record(world, 3, points=[other, box])
    assert run["point_5_x"] == close(np.cos(2 * run.time), abs=1e-5)
    assert run["energy"] == close(4, rel=1e-5) and (run["point_0_x"] == 9).all()


def test_a_constant_runs_no_python_and_moves_the_classic_solver_too():
    for solver in ("accurate", "classic"):
        world = space(solver=solver)
        world.add_force((4, 0), on=world.point((0, 0), mass=2), name="push")
        assert after(world, 1).velocities[0] == close([2, 0]) and not world._tables.forces
        assert world.forces(0)["push"] == (4, 0) and world.measure()["work"] == close(4, rel=0.02)


def test_a_crank_on_a_massless_rim_point_keeps_the_wheel_s_true_inertia():
    world = space()
    wheel, anchor = world.ball((0, 0), 0.5, 2, "hoop"), world.point((100, 0.5))
    world.pin(anchor)
    world.spring(world.attach(wheel, (0, 0.5)), anchor, k=4, length=99.999)
    assert period(world, "point_0_vx") == close(math.tau / math.sqrt(4 * (1 / 2 + 1 / 2)))


def test_what_has_stuck_turns_as_one_body():
    world = space()
    ball, box = world.ball((-1, 0.3), 0.1, velocity=(3, 0)), world.box((0, 0), (0.4, 1), mass=2)
    world.contact(ball, box, sticky=True)
    inertia = 0.004 + 2 * 1.16 / 12 + 2 / 3 * (0.3**2 + 0.3**2)
    spins = after(world, 10).spins[[ball, box.center]]
    assert spins == close([np.degrees(-2 / 3 * 3 * 0.3 / inertia)] * 2)
    assert math.dist(*world.positions[[ball, box.center]]) == close(math.hypot(0.3, 0.3))


def test_clay_hangs_from_a_ceiling_and_a_wall():
    world = vn.World()
    world.segment((1, 3), (4, 3))
    for start, velocity in (((2, 2), (1, 7)), ((7, 4), (5, 0))):
        world.contact(world.ball(start, velocity=velocity), sticky=True)
    stuck = after(world, 1).positions.copy()
    assert after(world, 2).positions == close(stuck, rel=1e-8) and stuck[:, 1].min() > 2.8


def test_a_pile_with_all_kinds_of_surface_keeps_its_books():
    world, random = vn.World(size=(3, 5)), np.random.default_rng(0)
    laws = [{"sticky": True}, {"bounce": 0.9}, {"bounce": 0}, {"rolling_friction": 0.05}, {}]
    for k in range(40):
        ball = world.ball((0.33 * (k % 8 + 1) + random.uniform(0, 0.02), 0.4 * (k // 8 + 1)), 0.15)
        world.contact(ball, friction=0.3, **laws[k % 5])
    run = vn.record(world, 3)
    assert abs(run["energy_removed"][-1]) < 0.005 * run["thermal"][-1] and run["kinetic"][-1] < 0.1


def test_who_decides_a_coefficient():
    world = vn.World(ground_friction=0.1)
    world.segment((0, 1), (8, 1), friction=0.2)
    boxes = [world.box((x, 1.23), velocity=(1, 0)) for x in (1, 3)] + [
        world.box((1, 0.2), velocity=(1, 0))
    ]

    def found():
        return [-world.forces(box)["friction"][0] / G for box in boxes]

    assert found() == close([0.2, 0.2, 0.1])
    world.contact(boxes[2], "floor", friction=0.3)
    for box, mu in ((boxes[2], 0.9), (boxes[1], 0.9), (boxes[1].points[0], 0.4)):
        world.contact(box, friction=mu)
    world.contact(boxes[1], bounce=1)
    assert found() == close([0.2, 0.4, 0.3])


def test_an_obstacle_s_own_bounce():
    world = vn.World(gravity=0)
    world.segment((2, 0), (2, 4), bounce=0.9)
    world.disc((5, 2), 0.5, bounce=0)
    world.point((1, 2), velocity=(2, 0)), world.point((4, 2), velocity=(2, 0))
    assert after(world, 0.8).velocities[:, 0] == close([-1.8, 0], abs=1e-9)


@pytest.mark.parametrize("problem", textbook.PROBLEMS)
def test_it_is_short_and_true_and_goes_on_alike_however_it_is_kept(problem, tmp_path):
    assert len(inspect.getsource(problem).splitlines()) - 2 <= 8
    world = problem()[0]
    run = vn.record(world, 1, positions=True)
    assert not run["compromise"].any()
    assert np.abs(run["energy_removed"]).max() < 1e-4 * max(np.ptp(run["kinetic"]), 1)
    world.step(20)
    vn.save(world, tmp_path / "world.json")
    twins = [world.copy(), vn.load(tmp_path / "world.json")]
    with jit.uncompiled():
        twins[0].step(2)
    for twin, frames in zip(twins, (38, 40)):
        twin.step(frames)
        assert np.array_equal(twin.positions, run.positions[-1])
        twin.reset()
        assert np.array_equal(after(twin, 1).positions, run.positions[-1])
    (row,) = vn.sweep(world, 1, positions=True, gravity=[G]).runs
    assert np.array_equal(row.positions[-1], run.positions[-1])


def test_a_bead_that_is_nearly_on_its_wire_is_put_on_it():
    world = vn.World()
    box = world.box((1, 1.02))
    world.guide(box, [(0, 1), (4, 1)])
    assert world.positions[box.points, 1] == close([0.8, 0.8, 1.2, 1.2, 1], rel=1e-9)
    assert not vn.record(world, 0.2)["compromise"].any()


def test_a_string_that_is_wound_in_mid_motion_fits_after_a_reset():
    world = space()
    wheel = world.ball((4, 3), 0.5, spin=200)
    after(world, 1).pin(top := world.point((4.1, 4.5)))
    world.string(top, wheel, wound=0.1)
    world.reset()
    assert world.strains[0] == close(0, abs=1e-9)
