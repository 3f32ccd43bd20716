import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.scenes.catalog import SCENES

from .setups import SCENES_AND_SOLVERS

PLANS = {1: [(0.2, 0), (0.3, 1)], 2: [(0, 0), (1.5, 1)], 3: [(0.2, 0), (0.5, 1), (1.5, 2)]}


@pytest.mark.parametrize("scene", [s for s in SCENES.values() if s is not vn.CutTheRope])
def test_something_moves_at_once(scene):
    model = scene()
    start = model.positions.copy()
    model.step(20)
    count = min(len(start), len(model.positions))
    assert np.abs(model.positions[:count] - start[:count]).max() > model.picture().width / 300


@pytest.mark.parametrize("level", PLANS)
def test_each_level_can_be_won_with_every_star(level):
    game = course.play(level, PLANS[level])
    assert (game.status, game.measure()["stars"]) == ("won", 3)


def test_lose_and_retry():
    game = course.play(2, [(0, 0), (0, 1)], seconds=3)
    assert game.status == "lost"
    game.cut((1, 1), (1, 1))
    assert game.status == "playing" and game.time == 0 and game.intact.all()


def test_a_click_with_the_grab_tool_plays_again_or_goes_on_to_the_next_level():
    game = course.play(1, PLANS[1])
    game.step(90)
    assert "outside the picture" not in texts(game)
    shapes, again = game.picture().shapes, game.copy()
    (button,) = (s.positions[0] for s in shapes if "Next level" in getattr(s, "texts", ()))
    again.grab((1, 1))
    game.grab(button)
    assert [(g.level, g.status, g.time) for g in (again, game)] == [
        (1, "playing", 0),
        (2, "playing", 0),
    ]


def test_the_freed_sweet_flies_a_parabola():
    game = course.play(2, PLANS[2], seconds=1.5)
    run = vn.record(game, 1)
    t = run.time - run.time[0]
    (x, y), (vx, vy) = game.positions[0], game.velocities[0]
    assert run["x"] == pytest.approx(x + vx * t, abs=1e-9)
    assert run["y"] == pytest.approx(y + vy * t - 2.5 * t * t, abs=1e-9)


@pytest.mark.parametrize(
    ("level", "words"),
    [
        (4, "1, 2, 3"),
        ({"sweet": (1, 1), "ropes": []}, "needs 'goal'"),
        ({"sweet": (1, 1), "rope": [], "goal": (1, 0)}, "Did you mean 'ropes'"),
        ({"sweet": (1, 1), "ropes": [(1, 2)], "goal": (1, 0)}, r"\(\(x, y\), length\)"),
    ],
)
def test_a_wrong_level_is_explained(level, words):
    with pytest.raises(ValueError, match=words):
        vn.CutTheRope(level=level)


@pytest.mark.parametrize("solver", ["classic", "accurate"])
def test_cloth_tears_by_hand_and_not_by_itself(solver):
    cloth = vn.Cloth(solver=solver)
    cloth.step(120)
    assert cloth.intact.all()
    start = cloth.positions[88].copy()
    cloth.grab(start)
    for frame in range(60):
        cloth.drag(start + np.array([3, -2.5]) * min(1, frame / 30))
        cloth.step()
    assert not cloth.intact.all()


def test_the_bridge_breaks_only_under_load():
    light, heavy = (vn.record(vn.Bridge(load=load), 3) for load in (30, 150))
    assert not light["broken"].any() and heavy["broken"].any()
    assert heavy["tension"].max() == pytest.approx(1900, rel=0.1)


def test_the_walker_walks_upright():
    axle = vn.record(vn.Walker(), 3, positions=True).positions[:, 0]
    assert axle[-1, 0] - axle[0, 0] > 1.5
    assert np.ptp(axle[30:, 1]) < 0.1


def test_the_spider_walks_on_its_web():
    spider = vn.Spider()
    feet = set()
    for _ in range(10):
        spider.step(30)
        feet.update(spider._feet)
        assert np.linalg.norm(spider.positions[spider._spider] - (4, 2.5)) < 2.2
    assert len(feet) > 12


def test_the_ragdoll_s_knees_bend_one_way():
    def worst_overbend(limits):
        doll = vn.Ragdoll(joint_limits=limits)
        z = vn.record(doll, 2.5, positions=True).positions @ (1, 1j)
        bends = np.degrees(np.angle((z[:, [5, 9]] - z[:, [4, 8]]) / (z[:, [4, 8]] - z[:, :1])))
        return np.maximum(bends, -130 - bends).max()

    assert worst_overbend(True) < 3 < worst_overbend(False)


def test_the_tree_sways_and_stands():
    tips = vn.record(vn.Tree(), 4, positions=True).positions[:, -1]
    assert np.ptp(tips[:, 0]) > 0.05
    assert tips[:, 1].min() > 0.8 * tips[0, 1]


def test_the_twin_pendulums_part():
    separation = vn.record(vn.DoublePendulum(), 15)["separation"]
    assert separation[0] < 1e-3 and separation.max() > 1


def test_a_throw_from_far_above_is_in_the_picture():
    assert 5e4 < vn.Projectile(height=5e4).picture().bounds[3] < 6e4


def texts(model):
    return " ".join(
        text for shape in model.picture().shapes for text in getattr(shape, "texts", ())
    )


@pytest.mark.filterwarnings("ignore:the rope is too short")
@pytest.mark.parametrize(("scene", "solver"), SCENES_AND_SOLVERS)
def test_at_the_corners_of_its_sliders_a_scene_starts_legally_and_stays_in_sight(scene, solver):
    random = np.random.default_rng(5)
    own = {*scene.controls, "steps", *scene.parameters.keys() - vn.World.parameters.keys()}
    sliders = [spec for name, spec in scene.parameters.items() if name in own and spec.high]
    for corner in (
        [0] * len(sliders),
        [1] * len(sliders),
        *random.integers(2, size=(2, len(sliders))),
    ):
        ends = {spec.name: (spec.low, spec.high)[end] for spec, end in zip(sliders, corner)}
        world = scene(solver=solver, **ends)
        left, bottom, right, top = world.bounds()
        floor = 0 if world.walls else bottom
        assert ((world.positions >= (left, floor)) & (world.positions <= (right, top))).all(), world
        assert world.measure()["stretch"] < 0.11, world
        world.step(30)
        assert np.abs(world.velocities).max() < 100, world
        left, bottom, right, top = world.bounds()
        margin = 0.04 * (right - left)
        inside = (world.positions > (left - margin, bottom - margin)).all()
        inside &= (world.positions < (right + margin, top + margin)).all()
        assert inside or "the picture" in texts(world), world


@pytest.mark.parametrize(("segments", "length"), [(100, 0.16), (40, 0.3), (140, 0.3), (27, 0.3)])
def test_a_long_rope_starts_inside_the_walls(segments, length):
    rope = vn.Rope(segments=segments, segment_length=length)
    assert rope.positions.min() >= 0 and rope.positions[:, 0].max() <= 8
    assert rope.measure()["stretch"] < 1e-9
    rope.step(5)
    assert np.abs(rope.velocities).max() < 5


def test_the_picture_says_where_a_point_has_gone():
    world = vn.World()
    world.point((4, 4), velocity=(0, 20))
    assert texts(world) == ""
    world.step(30)
    assert texts(world) == "points outside the picture: 1 ↑"


def test_a_classic_bridge_holds():
    assert not vn.record(vn.Bridge(solver="classic", load=1), 3)["broken"].any()


@pytest.mark.parametrize("steps", [1, 2, 4])
def test_a_classic_tree_stays_bounded_with_few_passes(steps):
    tree = vn.Tree(solver="classic", steps=steps, stiffness=1)
    for _ in range(30):
        tree.step(6)
        assert np.abs(tree.velocities).max() < 10


@pytest.mark.parametrize(
    ("speed", "angle", "height"),
    [(10, 10, 0), (20, 80, 12), (5, 0, 1), (9, 0, 0), (14, 120, 1), (-6, 30, 5)],
)
@pytest.mark.parametrize("drag", [0, 0.1])
def test_the_range_of_a_throw(speed, angle, height, drag):
    def newton(_, state):
        return [*state[2:], *(-drag * np.hypot(*state[2:]) * state[2:] - (0, 9.81))]

    def lands(_, state):
        return state[1] + 1e-12

    start = [0, height, speed * np.cos(np.radians(angle)), speed * np.sin(np.radians(angle))]
    exact = solve_ivp(newton, (0, 6), start, "DOP853", events=lands, rtol=1e-10, atol=1e-12)
    ball = vn.Projectile(speed=speed, angle=angle, height=height, quadratic_drag=drag)
    run = vn.record(ball, exact.t_events[0][0] + 0.3)
    assert run["range"] == pytest.approx(exact.y_events[0][0, 0], abs=1e-3)  # in the air, and after


def test_the_range_is_right_in_a_sweep_that_ends_before_the_landing():
    ball = vn.Projectile(gravity=1.62, height=0)
    table = vn.sweep(
        ball, 1, reduce=lambda run: run["range"][-1], angle=[40, 45, 135], speed=[14, 400]
    )
    exact = table["speed"] ** 2 * np.sin(np.radians(2 * table["angle"])) / 1.62
    assert table["result"] == pytest.approx(exact)
    ball.segment((5, 0), (5, 50))
    assert np.isnan(ball.measure()["range"])


@pytest.mark.parametrize("angle", [45, 135])
def test_no_wall_stops_a_throw(angle):
    ball = vn.Projectile(speed=400, angle=angle, height=0, dt=0.5)
    ball.step(120)
    assert ball.measure()["range"] == pytest.approx(np.sign(90 - angle) * 400**2 / 9.81)


def test_a_spring_at_resonance_stays_below_its_support():
    spring = vn.Spring(drive_amplitude=0.2, drive_frequency=0.71, damping=0.3)
    run = vn.record(spring, 30, points=[0])
    assert run["displacement"].max() > 2.5 and (run["point_0_y"] > run["displacement"]).all()


def ghost(model):
    """Where the last orange disc or block of the exact solution is."""
    orange = (s for s in model.picture().shapes if bytes(s.colors[0]).hex() == "e69f00")
    shape = next(shape for shape in orange if not isinstance(shape, vn.Lines))
    return shape.centers[-1] if isinstance(shape, vn.Discs) else shape.split()[-1][:4].mean(axis=0)


@pytest.mark.parametrize(
    "make",
    [
        lambda: vn.Pendulum(angle=30, angular_velocity=200),
        lambda: vn.Pendulum(angle=-30, angular_velocity=-90, length=2),
        lambda: vn.Pendulum(angle=0, angular_velocity=50),
        lambda: vn.Spring(drive_amplitude=0.1, drive_frequency=1, damping=2, friction=0.3),
        lambda: vn.Spring(drive_amplitude=0.1, drive_frequency=20**0.5 / 2 / np.pi),
    ],
)
def test_the_exact_solution_of_a_push_or_a_drive_is_where_the_mass_is(make):
    model = make()
    model.step(200)
    assert ghost(model) == pytest.approx(model.positions[1], abs=2e-4)


def test_no_exact_solution_is_claimed_where_there_is_none():
    assert "over the top" in texts(vn.Pendulum(angular_velocity=400))
    pushed = vn.Spring()
    pushed.add_force(lambda x, v, t: -v)
    assert "no exact solution" in texts(pushed)


@pytest.mark.parametrize("frequency", [0.4, 0.7, 1.5])
def test_a_driven_spring_settles_to_the_resonance_curve(frequency):
    spring = vn.Spring(damping=2, amplitude=0, drive_amplitude=0.1, drive_frequency=frequency)
    spring.step(600)
    swing = np.ptp(vn.record(spring, 3)["displacement"]) / 2
    assert swing == pytest.approx(0.1 * vn.theory.resonance(frequency, 20, 1, 2), rel=0.003)


@pytest.mark.parametrize(("left", "right"), [(1, 1.2), (3, 0.5), (2, 2.1)])
def test_the_atwood_scene_has_the_textbook_s_acceleration_and_tension(left, right):
    machine = vn.Atwood(left_mass=left, right_mass=right)
    machine.step(30)
    exact = 9.81 * (right - left) / (right + left)
    assert machine.measure()["velocity"] == pytest.approx(exact / 2, rel=0.01)
    assert machine.forces(0)["tension"][1] == pytest.approx(left * (9.81 + exact), rel=0.01)
    assert ghost(machine) == pytest.approx(machine.positions[1], abs=0.01)
    assert not machine.measure()["compromise"]


@pytest.mark.parametrize(("frequency", "loops"), [(0.5, 1), (1.5, 3), (1.75, None)])
def test_a_standing_wave_fills_the_outline_that_is_drawn(frequency, loops):
    wave = vn.StandingWave(frequency=frequency)
    wave.step(1200)
    heights = np.abs(vn.record(wave, 4, positions=True).positions[:, :, 1]).max(axis=0)
    assert heights == pytest.approx(wave.picture().shapes[0].split()[0][::4, 1], abs=0.005)
    if loops:
        assert heights == pytest.approx(
            0.667 * abs(np.sin(np.linspace(0, loops * np.pi, 49))), abs=0.201
        )
    assert (heights.max() > 0.6) == bool(loops)


@pytest.mark.parametrize("bounce", [0, 0.4, 1])
@pytest.mark.parametrize(("masses", "speeds"), [((1, 2), (1, 0)), ((5, 0.5), (3, -3))])
def test_carts_keep_their_momentum(masses, speeds, bounce):
    names = "left_mass", "right_mass", "left_speed", "right_speed"
    run = vn.record(vn.Carts(bounce=bounce, **dict(zip(names, masses + speeds))), 6)
    assert run["momentum_x"] == pytest.approx(np.dot(masses, speeds))
    parting = run["right_velocity"][-1] - run["left_velocity"][-1]
    assert parting == pytest.approx(bounce * (speeds[0] - speeds[1]), abs=1e-6)
    assert run["rotational"].max() < 1e-9


@pytest.mark.parametrize("lifted", [1, 2, 3, 4])
def test_as_many_balls_leave_the_cradle_as_were_lifted(lifted):
    cradle = vn.Cradle(lifted=lifted)
    cradle.dt = vn.theory.pendulum_period(1, 40) / 120
    cradle.step(60 + 120 * 5)
    height = 1 - math.cos(math.radians(40))
    expected = [0] * (5 - lifted) + [height] * lifted
    assert cradle.positions[5:, 1] == pytest.approx(expected, abs=1e-3 * height)


@pytest.mark.parametrize(("friction", "shares"), [(0.6, (1 / 2, 2 / 3, 5 / 7)), (0, (1, 1, 1))])
def test_the_rolling_race(friction, shares):
    run = vn.record(vn.Rolling(angle=30, ground_friction=friction), 1)
    gone = [run[name][-1] for name in ("hoop", "disc", "sphere")]
    assert gone == pytest.approx(np.multiply(shares, 9.81 / 4), rel=1e-3)


def test_a_gas_keeps_its_energy_and_reaches_maxwell_s_speeds():
    run = vn.record(vn.Gas(count=200), 25).between(5, 25)
    assert run["kinetic"] == pytest.approx(400, rel=1e-6)
    ratio = np.mean(run["mean_speed"] / run["rms_speed"])
    assert ratio == pytest.approx(math.sqrt(math.pi) / 2, rel=0.01)  # it is a sample
