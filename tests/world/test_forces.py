"""Added forces, drives, winches, and the forces on a point."""

import concurrent.futures

import numpy as np
import pytest
from scipy import integrate

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.scenes import spring as spring_scene

from ..models import fingerprint
from . import errors
from .errors import G, smooth_world

both_solvers = pytest.mark.parametrize("solver", ["accurate", "classic"])


def test_a_kepler_orbit_keeps_its_energy():
    assert errors.kepler() < 1e-4


@pytest.mark.parametrize("law", errors.LAWS)
def test_an_added_force_follows_scipy_at_second_order(law):
    assert errors.added_force(law) < 1e-4
    assert errors.added_force(law, 32) / errors.added_force(law, 64) == pytest.approx(4, rel=0.1)


@pytest.mark.parametrize(
    ("speed", "force"),
    [
        (0, lambda x, v, t: -(200**2) * (x - (0.99, 0))),  # a stiff spring
        (0.6, lambda x, v, t: -10 * x / np.linalg.norm(x) ** 3),  # a comet grazes the sun
        (3, lambda x, v, t: 100 * v[..., ::-1] * (1, -1) * (t < 0.1)),  # a magnet
        (0, lambda x, v, t: np.array([500 * (0.1 < t < 0.102), 0])),
    ],
)
def test_a_quick_force_gets_the_substeps_that_it_needs(speed, force):
    world = smooth_world(gravity=0)
    world.point((1, 0), velocity=(0, speed))
    world.add_force(force)
    run = vn.record(world, 0.5, positions=True)

    def newton(t, state):
        return [*state[2:], *force(state[:2], state[2:], t)]

    options = {"rtol": 1e-10, "atol": 1e-12, "max_step": 1e-3}
    exact = integrate.solve_ivp(newton, (0, 0.51), [1, 0, 0, speed], "DOP853", run.time, **options)
    size = np.ptp(exact.y[:2], axis=1).max()
    assert run.positions[:, 0] == pytest.approx(exact.y[:2].T, abs=0.01 * size)


def test_a_bead_in_thick_oil_sinks_at_its_terminal_speed():
    world = smooth_world()
    world.point((0, 0), 1e-4)
    world.add_force(lambda x, v, t: -0.5 * v, dissipative=True)
    world.step(60)
    depth = 1e-4 * G / 0.5 * (1 - 1e-4 / 0.5)
    assert -world.positions[0, 1] == pytest.approx(depth, rel=1e-3)
    assert world.measure()["thermal"] == pytest.approx(1e-4 * G * depth, rel=1e-3)


def test_dry_friction_as_an_added_force():
    world = smooth_world(gravity=0)
    world.point((0, 0), velocity=(1, 0))
    world.add_force(lambda x, v, t: -3 * np.sign(v))
    world.step(30)
    assert world.positions[0, 0] == pytest.approx(1 / 6, rel=1e-3)


@pytest.mark.parametrize("law", [lambda x, v, t: -1e3 * v, lambda x, v, t: -1e8 * x])
def test_a_force_too_stiff_to_follow_is_named(law):
    world = smooth_world()
    world.point((0, 1), 1e-4)
    world.add_force(law, name="oil")
    with pytest.raises(FloatingPointError, match="the force 'oil'.*undone"):
        world.step()
    assert world.positions.tolist() == [[0, 1]]


@pytest.mark.parametrize(("bounce", "arriving"), [(0, 0), (0.3, 0), (1, -3)])
def test_a_driven_bat_hits_a_ball(bounce, arriving):
    world = smooth_world(gravity=0, bounce=bounce)
    world.drive(world.point((0, 0), radius=0.2), lambda t: (2 * t, 0))
    world.point((1, 0), velocity=(arriving, 0), radius=0.2)
    world.step(40)
    leaving = 2 + bounce * (2 - arriving)
    assert world.velocities[1, 0] == pytest.approx(leaving)
    assert world.measure()["work"] == pytest.approx(2 * (leaving - arriving))


def test_drag_on_a_linked_point_is_what_the_air_gives():
    air, own = vn.Pendulum(angle=120, friction=0.7), vn.Pendulum(angle=120)
    own.add_force(lambda x, v, t: -0.7 * v, dissipative=True)
    for name in ("angle", "thermal"):
        assert vn.record(own, 3)[name] == pytest.approx(vn.record(air, 3)[name], abs=2e-3)


@pytest.mark.parametrize("frequency", [20, 40, 50])
def test_kapitza_s_pendulum(frequency):
    assert errors.kapitza(frequency) < 0.01


def test_a_pendulum_s_angular_velocity_is_about_its_moving_pivot():
    pendulum = vn.Pendulum(angle=10)
    pendulum.drive(0, lambda t: (0.3 * (1 - np.cos(2 * t)), 1))
    run = vn.record(pendulum, 4)
    slope = np.gradient(run["angle"], run.time)
    assert run["angular_velocity"][1:-1] == pytest.approx(slope[1:-1], abs=0.1)  # of up to 91 °/s


@pytest.mark.parametrize("drive", [0, 0.1])
def test_a_pushed_spring_stays_on_its_exact_solution(drive):
    spring = vn.Spring(amplitude=-0.3, velocity=2, damping=0.4, drive_amplitude=drive)
    run = vn.record(spring, 3)
    assert (run["displacement"][0], run["velocity"][0]) == (0.3, 2)
    assert run["displacement"] == pytest.approx(spring_scene._exact(spring, run.time), abs=1e-4)


class Tank(vn.World):
    walls = False
    thickness: float = vn.param(2, 0, 5)

    def build(self):
        self.link(self.point((0, 1)), self.point((1, 1)))
        self.add_force(lambda x, v, t: -self.thickness * v, name="water")
        self.drive(0, lambda t: (0.1 * self.thickness * np.sin(9 * t), 1))


def outside():
    global world  # as in a notebook's cell
    world = smooth_world(wind=2)
    world.link(world.point((0, 1)), world.point((1, 1)))
    world.add_force(lambda x, v, t: -world.wind * v, name="water")
    world.drive(0, lambda t: (0.1 * world.wind * np.sin(9 * t), 1))
    return world


@both_solvers
@pytest.mark.parametrize(("make", "slider"), [(Tank, "thickness"), (outside, "wind")])
def test_copies_sweeps_and_resets_give_what_stepping_gives(make, slider, solver):
    stepped = make()
    stepped.set(**{slider: 4, "solver": solver})
    stepped.step(20)
    end, model = stepped.positions, make()
    model.solver = solver
    twin = model.copy(**{slider: 4})
    twin.step(20)
    swept = vn.sweep(model, 1 / 3, positions=True, **{slider: [1, 4]}).runs[1].positions[-1]
    model.step(7)
    setattr(model, slider, 4)
    model.reset()
    model.step(20)
    for positions in (twin.positions, swept, model.positions):
        assert np.array_equal(positions, end)


def test_rewinding_gives_what_stepping_gave():
    view = vn.View(Tank(), playing=False)
    for _ in range(30):
        view.step()
    end = fingerprint(view.model)
    view.seek(0.2)
    view.model.step(30 - round(view.model.time * 60))
    assert fingerprint(view.model) == end
    view.close()


def test_functions_give_the_same_bits_uncompiled():
    fast, slow = Tank(), Tank()
    for world in (fast, slow):
        world.disc((0.3, 0.4), 0.05)
    fast.step(40)
    with jit.uncompiled():
        slow.step(40)
    assert fingerprint(fast) == fingerprint(slow)


@pytest.mark.parametrize(
    ("model", "name"),
    [(vn.Spring(drive_amplitude=0.1), "k"), (vn.Projectile(quadratic_drag=0.1), "speed")],
)
def test_a_scene_s_functions_reach_other_processes(model, name):
    with concurrent.futures.ProcessPoolExecutor(1) as pool:
        there = vn.sweep(model, 0.1, executor=pool, **{name: [9]}).runs[0]
    assert np.array_equal(there["energy"], vn.record(model.copy(**{name: 9}), 0.1)["energy"])


def test_what_build_adds_survives_a_file(tmp_path):
    tank = Tank()
    tank.step(10)
    tank.thickness = 3
    vn.save(tank, tmp_path / "a.json")
    loaded = vn.load(tmp_path / "a.json", Tank)
    tank.step(10), loaded.step(10)
    assert fingerprint(loaded) == fingerprint(tank)
    tank.unpin(0)
    vn.save(tank, tmp_path / "a.json")
    assert not vn.load(tmp_path / "a.json", Tank).pinned.any()


class Stale(Tank):
    def build(self):
        thickness = self.thickness
        self.point((0, 1))
        self.add_force(lambda x, v, t: -thickness * v)


class Late(Tank):
    def advance(self, dt):
        self.add_force(lambda x, v, t: 0 * v, "late")


@pytest.mark.parametrize(
    ("cls", "change", "words"),
    [
        (Tank, lambda w: w.add_force(lambda x, v, t: v, "mine"), r"force 'mine'.*build\(\)"),
        (Tank, lambda w: w.drive(1, lambda t: (t, 0)), r"drive of point 1.*build\(\)"),
        (Late, lambda w: w.step(), r"force 'late'.*build\(\)"),
        (Stale, lambda w: w.step() or w.set(thickness=5), r"Call reset\(\)"),
    ],
)
def test_a_function_that_a_file_would_lose_is_refused(cls, change, words, tmp_path):
    world = cls()
    vn.save(world, tmp_path / "a.json")
    before = (tmp_path / "a.json").read_bytes()
    change(world)
    with pytest.raises(ValueError, match=words):
        vn.save(world, tmp_path / "a.json")
    assert (tmp_path / "a.json").read_bytes() == before


@both_solvers
@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (np.zeros(2), r"'odd' must return.*shape \(2, 2\), not an array of shape \(2,\)"),
        (None, "not None"),
        (3.0, "not 3.0"),
        ([[0, 0], [0]], "must return"),
        (np.full((2, 2), 1j), "real numbers"),
        (np.full((2, 2), np.nan), r"'odd' is \[nan, nan\] N on point 1 at t = 0\.\d+ s.*undone"),
        (np.full((2, 2), 1e300), "must be finite"),
    ],
)
def test_a_wrong_force_is_named_and_its_step_is_undone(solver, wrong, words):
    world, good = vn.Pendulum(solver=solver), vn.Pendulum(solver=solver)
    result = [wrong]
    world.add_force(lambda x, v, t: result[0] if t > 0.09 else 0 * x, name="odd")
    with pytest.raises((ValueError, FloatingPointError), match=words):
        world.step(10)
    assert 4 < world.time * 60 < 7
    result[0] = np.zeros((2, 2))
    world.step(10 - round(world.time * 60)), good.step(10)
    assert world.positions == pytest.approx(good.positions, abs=1e-12)


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("world.add_force((0, 5))", r"needs a part: add_force\(\(0, 5\), on="),
        ("world.add_force(5)", r"function of \(x, v, t\), not 5"),
        ("world.add_force(lambda x: x)", r"function of \(x, v, t\), not of \(x\)"),
        ("world.add_force(lambda x, v, t: x, name=3)", "name must be"),
        ("world.drive(7, lambda t: (0, 0))", "not 7"),
        ("world.drive(0, (1, 2))", r"function of \(t\)"),
        ("world.drive(0, lambda t: t)", "path of point 0 at t = 0.000 s.*pair"),
        ("world.drive(0, lambda t: (0, np.nan))", "nan"),
        ("world.forces(2)", "not 2"),
        ("world.disc((0, 0), 1, friction=-1)", "friction must be a number from 0 to 10"),
        ("world.disc((0, 0), 1, friction=0.5, static_friction=0.2)", "at least friction, 0.5"),
    ],
)
def test_slips_are_named_and_change_nothing(slip, words):
    world = vn.Pendulum()
    with pytest.raises((ValueError, TypeError), match=words):
        exec(slip)
    assert fingerprint(world) == fingerprint(vn.Pendulum())


def test_a_force_may_look_at_the_world_and_spoil_its_arguments_but_not_add_parts():
    def nosy(x, v, t):
        x += world.measure()["energy"]
        return 0 * x

    world, plain = vn.Pendulum(), vn.Pendulum()
    world.add_force(nosy)
    world.step(3), plain.step(3)
    assert world.positions == pytest.approx(plain.positions, abs=1e-9)
    world.add_force(lambda x, v, t: 0 * x * world.point((1, 1)))
    with pytest.raises(RuntimeError, match="in advance"):
        world.step()
    assert len(world.positions) == 2


@both_solvers
def test_a_driven_pin_is_on_its_path_until_it_is_pinned_or_let_go(solver):
    world = smooth_world(solver=solver)
    world.drive(world.point((0, 0)), lambda t: (np.cos(t), np.sin(t)))
    world.grab((1, 0))  # the drive is stronger than the hand
    world.step(60)
    world.release()
    assert world.positions[0] == pytest.approx([np.cos(1), np.sin(1)], abs=1e-12)
    world.pin(0)
    world.step(5)
    assert world.positions[0] == pytest.approx([np.cos(1), np.sin(1)], abs=1e-12)
    world.reset()
    world.step(30)
    assert world.positions[0] == pytest.approx([np.cos(0.5), np.sin(0.5)], abs=1e-12)


@pytest.mark.parametrize(("solver", "frequency"), [("accurate", 47_000), ("classic", 50)])
def test_a_path_too_fast_to_follow_is_a_compromise(solver, frequency):
    world = vn.Pendulum(solver=solver)
    world.drive(0, lambda t: (0, 1 + 1e-4 * np.sin(2 * np.pi * frequency * t)))
    world.step()
    assert world.measure()["compromise"] == 1


@pytest.mark.parametrize("how", ["pin", "drive", "winch"])
def test_tension_in_a_lift(how):
    world = smooth_world()
    world.link(world.point((0, 0)), world.point((0, -2)))
    world.drive(0, lambda t: (0, 2.5 * t * t)) if how == "drive" else world.pin(0)
    for frame in range(1, 20):
        risen = 2.5 * (frame / 60) ** 2
        if how == "pin":
            world.pin(0, (0, risen))
        elif how == "winch":
            world.lengths[0] = 2 - risen
        world.step()
    assert world.tensions[0] == pytest.approx(G + 5, rel=1e-6)
    assert world.forces(1)["tension"] == pytest.approx((0, G + 5), rel=1e-6)


def test_a_damper_is_part_of_a_spring_s_tension():
    spring = vn.Spring(k=20, damping=3)
    spring.step(10)
    x, v = spring.measure()["displacement"], spring.measure()["velocity"]
    assert spring.tensions[0] == pytest.approx(G - 20 * x - 3 * v)
    assert spring.forces(1)["spring"] == pytest.approx((0, spring.tensions[0]))


@pytest.mark.parametrize("frames", [1, 60, 240])
def test_a_mass_that_is_reeled_in_keeps_its_angular_momentum(frames):
    world = smooth_world(gravity=0)
    world.link(world.point((0, 0)), world.point((2, 0), velocity=(0, 1)))
    world.pin(0)
    world.step()
    for frame in range(1, frames + 1):
        world.lengths[0] = 2 - frame / frames
        world.step()
    assert (world.measure()["compromise"] > 0) == (frames == 1)  # the winch is not that fast
    world.step(20)
    assert np.hypot(*world.velocities[1]) == pytest.approx(2, rel=1e-6)


def test_the_hand_is_one_of_the_forces():
    world = vn.World(wind=3)
    world.point((4, 2), mass=2)
    world.grab((4, 2))
    world.step(120)
    assert world.forces(0)["hand"] == pytest.approx((-6, 2 * G))
    assert world.forces(0)["wind"] == (6, 0)


def bent_rod():
    world = smooth_world()
    world.angle(*world.line([(0, 0), (1, 0), (2, 0)]).points, stiffness=0.002)
    world.pin(0), world.pin(1)
    return world


@pytest.mark.parametrize(
    ("make", "point", "names"),
    [
        (lambda: vn.Pendulum(angle=120, mass=3, friction=0.5), 1, {"drag"}),
        (vn.DoublePendulum, 1, set()),
        (lambda: vn.Spring(damping=2, drive_amplitude=0.1), 1, {"spring"}),
        (vn.Incline, 0, set()),
        (vn.Atwood, 1, set()),
        (lambda: errors.loop(7.2), 0, set()),
        (Tank, 1, {"water"}),
        (bent_rod, 2, {"bending"}),
    ],
)
def test_the_forces_on_a_point_add_up_to_mass_times_acceleration(make, point, names):
    world = make()
    world.set(dt=1 / 960, steps=1)  # the same substep, so that a difference gives the acceleration
    world.step(400)
    before = world.velocities[point]
    world.step()
    state, forces = world.measure(), world.forces(point)
    assert world.measure() == state
    world.step()
    newton = world.masses[point] * (world.velocities[point] - before) * 480
    assert forces.keys() == {"weight", "tension", "normal", "friction", *names}
    wrong = np.hypot(*(np.sum([*forces.values()], axis=0) - newton))
    assert wrong < 0.01 * np.hypot(*newton)


@pytest.mark.parametrize(("angle", "mu"), [(15, np.tan(np.radians(15))), (35, 0.3)])
@pytest.mark.parametrize("frames", [0, 20])
def test_the_forces_on_a_slope(angle, mu, frames):
    incline = vn.Incline(angle=angle, mass=2)
    incline.step(frames)
    forces, turn = incline.forces(0), np.radians(angle)
    normal = 2 * G * np.cos(turn) * np.array([np.sin(turn), np.cos(turn)])
    assert forces["normal"] == pytest.approx(normal, rel=1e-6)
    assert forces["friction"] == pytest.approx(mu * normal[::-1] * (-1, 1), rel=1e-6)


@both_solvers
def test_a_pin_bears_what_hangs_from_it(solver):
    pendulum = vn.Pendulum(angle=0, solver=solver, friction=2)
    pendulum.step(600)
    assert pendulum.forces(1)["tension"] == pytest.approx((0, G), rel=0.01)
    assert np.sum([*pendulum.forces(0).values()], axis=0) == pytest.approx([0, 0])


def texts(model):
    return [text for shape in model.picture().shapes for text in getattr(shape, "texts", ())]


def test_the_free_body_diagram_has_labels_and_a_scale_that_fits_its_arrows():
    incline = vn.Incline(angle=30, mass=2)
    assert {"weight 19.6 N", "normal 17 N", "friction 5.1 N", "20 N"} <= {*texts(incline)}
    shapes = incline.picture().shapes
    weight = [shape for shape in shapes if isinstance(shape, vn.Lines)][2]
    bar = next(a for a, b in zip(shapes, shapes[1:]) if "20 N" in getattr(b, "texts", ()))
    lengths = [np.hypot(*np.subtract(*shape.points[:2])) for shape in (weight, bar)]
    assert lengths[0] / lengths[1] == pytest.approx(2 * G / 20)
    assert "weight 19.6 N" in [text.get_text() for text in vn.draw(incline).texts]


def test_the_picture_says_when_arrows_are_left_out():
    assert "arrows on 35 of 140 points" in texts(vn.Rope(segments=140, show_forces=True))
    assert {"weight", "tension"} <= {*texts(vn.Rope(show_forces=True))}
    assert not any("arrows on" in text for text in texts(vn.Rope(show_forces=True)))


def test_a_force_cannot_step_its_own_world():
    world = vn.Pendulum()
    world.add_force(lambda x, v, t: world.step() or 0 * v)
    with pytest.raises(RuntimeError, match="cannot move the world"):
        world.step()
    assert world.time == 0


@pytest.mark.parametrize("kind", [ZeroDivisionError, KeyboardInterrupt])
def test_a_force_s_own_error_comes_out_of_the_loop_as_it_is(kind):
    world, fails = vn.Pendulum(), [True]

    def force(x, v, t):
        if t > 0.04 and fails:
            raise kind("mine")
        return 0 * v

    world.add_force(force)
    with pytest.raises(kind, match="mine"):
        world.step(5)
    fails.clear()
    world.step(3)
    assert world.measure()["angle"] == pytest.approx(vn.record(vn.Pendulum(), 5 / 60)["angle"][-1])
    assert not jit.failure()


def test_a_potential_that_goes_wrong_later_is_found_then():
    world = vn.World(gravity=0, walls=False)
    world.point((0, 0), velocity=(1, 0))
    world.add_force(lambda x, v, t: (-1, 0), potential=lambda x: max(x[0, 0], 2 * x[0, 0] - 0.3))
    with pytest.raises(ValueError, match=r"does not match its potential. At t = 0.3[6-9]"):
        vn.record(world, 1)
