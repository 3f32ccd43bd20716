"""Reset, `copy`, `record`, a sweep's row and a fit's trial all begin at one start."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.scenes.catalog import BUILT_IN

from .lab.students import Fountain, Kicked, Wave
from .lab.students_2 import Charged, Sliced
from .models import SIMPLE, Ball, words_in

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*(are inaccurate|beyond the floor)")


def assert_same_run(run, other):
    assert run is not None and run.names == other.names
    for name in run.names:
        assert np.array_equal(run[name], other[name]), name


class Counting(Fountain):
    def build(self):
        self.count = 0
        super().build()

    def advance(self, dt):
        self.count += 1
        super().advance(dt)


class Rod(vn.World):
    L: float = vn.param(1)  # which does not rebuild

    def build(self):
        self.pin(self.line([(4, 4), (4 + self.L, 4)]).points[0])

    def measure(self):
        return {"length": self.lengths[0]} | super().measure()


def test_build_runs_again_and_what_advance_added_goes():
    world = Counting()
    world.disc((1, 1), 0.3)
    world.step(20)
    late = world.rope((1, 3), (2, 3), 2, color="red")
    world.step(20)
    world.reset()
    assert world.count == 0 and world.positions.tolist() == [[4, 1], [1, 3], [1.5, 3], [2, 3]]
    assert world.bodies == [late] and late.points == range(1, 4)
    assert world.links.tolist() == [[1, 2], [2, 3]]


def test_a_sweep_rebuilds_a_scene_that_has_an_added_part():
    rod = Rod()
    rod.disc((1, 1), 0.3)
    assert vn.sweep(rod, 0, L=[1, 2, 3], reduce=lambda r: r["length"][0])["result"].tolist() == [
        1,
        2,
        3,
    ]


def test_an_added_wall_is_in_every_row():
    ball = vn.Projectile()
    ball.segment((5, 0), (5, 9))
    table = vn.sweep(ball, 2, speed=[14, 14.01], reduce=lambda run: run["x"].max())
    assert table["result"] == pytest.approx(4.96, abs=0.02)


def swing(length):
    """Degrees, after a push of 1 m/s at the bottom."""
    return pytest.approx(np.degrees(np.arccos(1 - 1 / (2 * 9.81 * length))), rel=1e-3)


@pytest.mark.parametrize("frames", [0, 1, 30])
def test_a_push_before_the_first_step_is_part_of_the_start(frames):
    def widest(model):
        return vn.record(model, 1)["angle"].max()

    def pushed():
        pendulum = vn.Pendulum(angle=0)
        pendulum.velocities[1] = 1, 0
        pendulum.step(frames)
        return pendulum

    again, heavier = pushed(), pushed()
    again.reset()
    heavier.mass = 2
    assert widest(again) == swing(1) and widest(heavier) == swing(1)
    assert widest(pushed().copy(length=2)) == swing(2)
    table = vn.sweep(pushed(), 1, length=[1, 2], reduce=lambda run: run["angle"].max())
    assert table["result"].tolist() == [swing(1), swing(2)]
    data = vn.record(pushed().copy(length=0.7), 2)
    assert vn.fit(pushed(), data, "angle", "length").values["length"] == pytest.approx(0.7)
    assert "no exact solution, because you changed the start" in words_in(again.picture())


def test_a_push_after_the_first_step_is_not():
    pendulum = vn.Pendulum(angle=0)
    pendulum.step()
    pendulum.velocities[1] = 1, 0
    pendulum.unlink(0)
    pendulum.reset()
    assert not pendulum.velocities.any() and pendulum.intact.all()


def test_a_spring_with_an_added_part_still_swings_about_zero():
    spring = vn.Spring()
    spring.disc((9, 9), 0.1)
    spring.gravity = 1.62
    swing = vn.record(spring, 3)["displacement"]
    assert (swing.min(), swing.max()) == pytest.approx((-0.6, 0.6), abs=1e-3)


class Extra:
    def reset(self):
        super().reset()
        self.own = self.point((1, 1))


class ExtraRope(vn.Rope):
    reset = lambda self: (vn.Rope.reset(self), self.point((1, 1)))  # noqa: E731


@pytest.mark.parametrize("cls", [ExtraRope, type("Mixed", (Extra, vn.Rope), {})])
def test_a_reset_of_one_s_own_keeps_added_parts_under_their_numbers(cls):
    world = cls(segments=2)
    added = world.point((2, 2))
    for _ in range(2):
        world.step(3)
        world.reset()
    assert added == 4 and world.positions[3:].tolist() == [[1, 1], [2, 2]]


def test_a_reset_that_fails_loses_nothing():
    class Touchy(vn.World):
        broken: bool = vn.param(False)

        def build(self):
            assert not self.broken

    world = Touchy()
    world.point((2, 2))
    world.step()
    world.broken = True
    with pytest.raises(AssertionError):
        world.reset()
    world.broken = False
    assert world.time > 0 and world.reset() is None and world.positions.tolist() == [[2, 2]]


def test_what_changed_does_is_no_edit_from_outside():
    class Winch(Rod):
        def changed(self, name):
            self.lengths[0] = self.L

    winch = Winch()
    winch.disc((9, 9), 0.1)
    winch.L = 2
    winch.step()
    winch.L = 3
    winch.reset()
    assert winch.lengths[0] == 3


def test_what_hangs_on_a_scene_goes_with_it_and_keeps_its_lengths():
    pendulum = vn.Pendulum()
    weight = pendulum.point(pendulum.positions[1] - (0, 0.5))
    pendulum.link(1, weight)
    crate = pendulum.box(pendulum.positions[weight] - (0, 0.4), (0.2, 0.2))
    pendulum.string(weight, crate.points[-1])
    pendulum.spring(0, weight)
    lengths = pendulum.lengths.tolist()
    for run in vn.sweep(pendulum, 0.1, angle=[10, 40, 80], positions=True).runs:
        bob, hung, *_, center = run.positions[0, 1:]
        assert [*(bob - hung), *(hung - center)] == pytest.approx([0, 0.5, 0, 0.4])
    pendulum.angle = 80
    assert pendulum.lengths.tolist() == lengths


@pytest.mark.parametrize("what", ["length of the link", "angle"])
def test_a_joint_that_cannot_keep_its_size_is_named(what):
    pendulum = vn.Pendulum()
    pendulum.pin(post := pendulum.point((1, -1)))
    pendulum.link(1, post) if "link" in what else vn.World.angle(pendulum, 0, 1, post, 0.2)
    with pytest.warns(UserWarning, match=f"the {what} from point"):
        assert vn.sweep(pendulum, 0.1, angle=[20, 45]).runs[0] is None


def test_what_cannot_be_put_back_is_named_and_is_no_row():
    rope = vn.Rope()
    rope.link(20, rope.point((7, 2)))
    rope.unpin(0)
    with pytest.warns(
        UserWarning, match=r"2 of 3 runs failed.*could not put back the link from point 20"
    ):
        table = vn.sweep(rope, 0, segments=[10, 20, 21])
    assert [run is not None for run in table.runs] == [False, True, False]
    with pytest.warns(UserWarning, match="could not put back the link from point 20 to 21"):
        rope.segments = 10
    assert len(rope.positions) == 12 and len(rope.links) == 10 and not rope.pinned.any()


def test_a_starting_value_yields_to_the_parameter_that_sets_it():
    ball = vn.Projectile()
    ball.velocities[0] = 1, 1
    with pytest.raises(ValueError, match=r"cannot vary speed.*velocities\[0\]"):
        vn.fit(ball, vn.record(ball, 0.3), "x", "speed")
    with pytest.warns(UserWarning, match=r"could not put back velocities\[0\]"):
        ball.speed = 5
    assert np.hypot(*ball.velocities[0]) == pytest.approx(5)


def test_rain_puts_back_added_drops_once_and_names_those_that_no_longer_fit():
    class Seeded(vn.Rain):
        def reset(self):
            super().reset()
            self.add((0.01, 0.01), 0.001)

    rain = Seeded(rate=0)
    rain.add([(0.03, 0.03), (0.15, 0.05)], 0.001)
    rain.reset()
    assert len(rain.radii) == 3
    with pytest.warns(UserWarning, match="1 added drop"):
        rain.size = 0.1, 0.1
    rain.step()
    assert rain.positions.tolist() == [[0.01, 0.01], [0.03, 0.03]]


class Dropped(Ball):
    height: float = vn.param(2)

    def reset(self):
        self.y, self.v = self.height, 0.0


def test_a_student_s_model_that_was_set_up_by_hand():
    ball = Dropped()
    ball.v = 3.0
    table = vn.sweep(ball, 1, gravity=[2, 4], height=[2, 5], reduce=lambda r: r["height"][-1])
    assert table["result"] == pytest.approx([4, 7, 3, 6])
    ball.y = 9.0
    with pytest.warns(UserWarning, match="1 of 2 runs failed.*could not put back y"):
        table = vn.sweep(ball, 0, height=[2, 5])
    assert table.runs[0]["height"][0] == 9


def test_before_the_first_step_a_new_setting_makes_a_new_start():
    def starts(**values):
        return [run["height"][0] for run in vn.sweep(ball, 0, **values).runs]

    ball = Dropped()
    assert ball.copy(height=5).y == 5
    ball.height = 5
    run = vn.record(ball, 0)
    assert ball.y == run["height"][0] == run.settings["height"] == 5
    assert starts(gravity=[9.81]) == [5] and starts(gravity=[1, 2]) == [5, 5]
    assert starts(height=[1, 5]) == [1, 5]
    ball.step()
    y, ball.height = ball.y, 9
    assert vn.record(ball, 0)["height"][0] == ball.copy(height=1).y == y


def test_a_setting_that_reset_does_not_use_leaves_the_arrays_and_bodies_in_place():
    rope = vn.Rope()
    speeds, body = rope.velocities, rope.bodies[0]
    rope.gravity = 2
    speeds[3], body.color = (1, 0), "red"
    rope.step()
    rope.reset()
    assert rope.velocities[3].tolist() == [1, 0] and rope.bodies[0].color == "#ff0000"


def test_state_made_in_init_gets_a_warning():
    class Unready(vn.Model):
        def __init__(self):
            super().__init__()
            self.y = 1.0

    with pytest.warns(UserWarning, match=r"Make the state in reset\(\)") as caught:
        vn.sweep(Unready(), 0, dt=[0.1, 0.2])
    assert len(caught) == 1


def test_what_reset_does_not_make_is_left_alone():
    class Logged(Ball):
        def __init__(self, log):
            self.work = np.zeros(2)
            super().__init__()
            self.log = log

        def reset(self):
            super().reset()
            self.work[:] = 0

        def advance(self, dt):
            self.work += 1
            self.log.append(self.time)

    ball = Logged(log := [])
    ball.work[1] = 7
    for _ in range(2):
        ball.step(2)
        ball.reset()
        assert ball.work.tolist() == [0, 7]
    assert ball.log is log and len(log) == 4


def test_what_changed_does_before_the_first_step_does_not_outlast_its_setting():
    class Cart(Ball):
        speed: float = vn.param(0)

        def changed(self, name):
            self.v = self.speed if name == "speed" else self.v

    cart = Cart()
    cart.speed, cart.gravity = 3, 1
    assert cart.v == 3
    cart.step()
    cart.speed = 0
    cart.reset()
    assert cart.v == 0


@pytest.mark.parametrize("early", [True, False])
def test_an_attribute_that_reset_only_reads_keeps_its_latest_value(early):
    class Configured(Ball):
        top = 2

        def __init__(self):
            if early:
                self.top = 2
            super().__init__()

        def reset(self):
            self.y, self.v = self.top, 0.0

    ball = Configured()
    for ball.top in (3, 4, 5):
        ball.reset()
        assert ball.y == ball.top
        ball.step()
    ball.top = 6
    assert vn.sweep(ball, 0, gravity=[1]).runs[0]["height"][0] == 6


class Flock(vn.Model):
    size: int = vn.param(2)
    level: float = vn.param(0)
    HOME = [0.0, 0.0]

    def reset(self):
        self.birds = [{"x": float(i), "y": self.level} for i in range(self.size)]
        self.leader, self.last, self.home = self.birds[0], None, self.HOME
        self.pins, self.grid = {0: 1, 1: 1}, np.full((2, 2), [0, self.level])


def test_changes_deep_in_a_state_hold_beside_those_of_a_parameter():
    flock = Flock()
    flock.birds[0]["x"], flock.grid[1, 0], flock.home = 7.0, 8, [1.0, 1.0]
    flock.birds.append({"x": 9.0, "y": 9.0})
    flock.leader, flock.last = flock.birds[1], flock.birds[2]
    del flock.pins[0]
    flock.step()
    flock.level = 3
    flock.reset()
    assert flock.birds == [{"x": 7, "y": 3}, {"x": 1, "y": 3}, {"x": 9, "y": 9}]
    assert flock.leader is flock.birds[1] and flock.last is flock.birds[2]
    assert flock.grid.tolist() == [[0, 3], [8, 3]] and flock.pins == {1: 1}
    assert flock.home == [1, 1] and Flock.HOME == [0, 0]
    with pytest.warns(UserWarning, match="could not put back birds"):
        flock.size = 3


def test_slices_stay_attached_in_a_changed_start():
    model = Sliced()
    model.column += 100
    for _ in range(2):
        model.reset()
        model.step(60)
        assert model.measure() == pytest.approx({"column": 110, "state": 12, "player": 2})


@pytest.mark.parametrize("cls", [vn.Rope, vn.simple.Rope])
def test_a_grip_from_before_the_first_step_ends_when_it_is_let_go(cls):
    rope = cls()
    rope.grab(tuple(rope.positions[5]))
    rope.step(3)
    rope.release()
    rope.reset()
    assert_same_run(vn.record(rope, 0.1), vn.record(cls(), 0.1))


def test_a_model_that_resets_itself_in_a_frame_keeps_only_the_user_s_changes():
    class Looping(Ball):
        def advance(self, dt):
            if self.y < 0:
                self.reset()
            super().advance(dt)

    ball = Looping()
    ball.v = -30.0
    ball.step(50)
    ball.reset()
    assert (ball.y, ball.v) == (2, -30)


def test_a_value_that_measure_fills_in_is_no_edit():
    class Relative(Dropped):
        def reset(self):
            super().reset()
            self.first = None

        def measure(self):
            self.first = self.first or self.y
            return {"share": self.y / self.first}

    ball = Relative()
    ball.measure()
    assert [run["share"][0] for run in vn.sweep(ball, 0, height=[1, 2, 3]).runs] == [1, 1, 1]


def test_a_coin_tossed_in_reset_is_tossed_for_each_row():
    dice = np.random.default_rng(1)

    class Coin(Dropped):
        def reset(self):
            self.y, self.v, self.noise = float(dice.integers(2)), 0.0, np.random.default_rng()

    for _ in range(8):
        table = vn.sweep(Coin(), 0, height=range(100), reduce=lambda run: run["height"][0])
        assert 0.35 < table["result"].mean() < 0.65


def test_a_model_within_a_model_is_set_up_by_hand_too():
    class Outer(vn.Model):
        mass: float = vn.param(1)

        def reset(self):
            self.inner = vn.Pendulum(angle=0, mass=self.mass)

        def measure(self):
            return self.inner.measure()

    outer = Outer()
    outer.inner.velocities[1] = 2, 0
    assert [run["kinetic"][0] for run in vn.sweep(outer, 0, mass=[1, 3]).runs] == [2, 6]


@pytest.mark.parametrize("saved", [False, True])
def test_a_subclass_s_notes_on_added_parts_come_back_with_them(saved, tmp_path):
    world = Charged()
    for place in [(1, 1), (2, 2)]:
        world.step(2)
        world.grab(place)
    if saved:
        vn.save(world, tmp_path / "a.json")
        world = vn.load(tmp_path / "a.json", Charged)
    for _ in range(2):
        world.reset()
        assert (world.balls, world.charges.tolist(), world.times) == ([1, 2], [1, -1, -1], [])
        world.step()


def test_notes_on_points_that_get_new_indices_are_named():
    class Noted(vn.Rope):
        def reset(self):
            super().reset()
            self.balls = []

    rope = Noted()
    rope.balls.append(rope.point((1, 1)))
    with pytest.warns(UserWarning, match="could not put back balls"):
        rope.segments = 3
    assert rope.balls == [] and rope.positions[4].tolist() == [1, 1]


def test_a_random_start_is_no_edit():
    class Scattered(Dropped):
        def reset(self):
            self.y, self.v = self.height + np.random.default_rng().random(), 0.0

    ball = Scattered()
    table = vn.sweep(ball, 0, height=[2, 5], reduce=lambda run: run["height"][0])
    assert table["result"].astype(int).tolist() == [2, 5]
    assert len({run["height"][0] for run in vn.sweep(ball, 0, height=[2] * 5).runs}) == 5
    ball.y = 9.0
    ball.step()
    ball.reset()
    assert ball.y == 9


def set_up_at_random(model, random, functions=True):
    """Do to a model at time 0 some of all that a user can."""

    def place():
        left, bottom, right, top = model.picture().bounds
        return random.uniform((left, max(0, bottom)), (right, top))

    def point():
        return int(random.integers(len(model.positions)))

    def pose():
        model.grab(model.positions[point()] if isinstance(model, vn.World) else place())
        model.drag(place())
        model.pose()

    actions = [pose, model.release, lambda: model.set(dt=random.uniform(0.01, 0.02))]
    if "gravity" in model.parameters and not isinstance(model, vn.Spring):  # whose build reads it
        actions.append(lambda: model.set(gravity=random.uniform(1, 20)))
    if isinstance(model, vn.World):
        if not len(model.positions):
            model.point(place())
        actions += [
            lambda: model.disc(place(), 0.2),
            lambda: model.rope(point(), place(), 2),
            lambda: model.spring(point(), model.point(place())),
            lambda: model.pin(point()),
            lambda: model.pin(point(), place()),
            lambda: model.unpin(point()),
            lambda: model.toggle_pin(model.positions[point()]),
            lambda: model.cut(place(), place()),
            lambda: model.velocities.__setitem__(point(), random.normal(size=2)),
            lambda: model.positions.__setitem__(point(), place()),
            lambda: setattr(model, "lengths", model.lengths * 1.01),
        ]
    if isinstance(model, vn.World) and functions:
        actions += [
            lambda: vn.World.add_force(model, lambda x, v, t: -model.gravity * v / 1e4),
            lambda: vn.World.drive(model, model.point(place()), lambda t: (1 + t, 2)),
        ]
    if isinstance(model, vn.Rain):
        actions += [lambda: model.add(place()), lambda: model.set(trails=random.random())]
    if isinstance(model, Ball):
        actions.append(lambda: setattr(model, "y", random.random()))
    for action in random.choice(actions, 7):
        action()


def tagged(cls, rebuild):
    """With a parameter that changes nothing but one measurement, for a sweep or a fit to vary."""

    class Tagged(cls):
        tag: float = vn.param(1, 0, 3, rebuild=rebuild)

        def measure(self):
            return super().measure() | {"tag": self.tag}

    return Tagged()


@pytest.mark.parametrize("cls", [*BUILT_IN.values(), *SIMPLE, Wave, Kicked, Counting, Rod, Ball])
@pytest.mark.parametrize("seed", range(4))
def test_all_ways_to_start_agree_after_random_edits(cls, seed):
    model, random = tagged(cls, seed % 2), np.random.default_rng([seed, *cls.__name__.encode()])
    set_up_at_random(model, random)
    recorded, copied, early = vn.record(model, 0.1), model.copy(tag=2), model.copy()
    rows = vn.sweep(model, 0.1, tag=[1]).runs
    early.reset()
    right = [model.step() or model.measure() for _ in recorded.time[1:]]  # it, and no copy

    if isinstance(model, vn.World):  # too late to count
        model.velocities[-1] += 1
        model.unpin(0)
    rows += vn.sweep(model, 0.1, tag=[2]).runs
    data = vn.Run({"time": [0, 0.01, 0.02], "tag": [2, 2, 2]})
    trial = vn.fit(model, data, "tag", "tag").model
    model.reset()
    for run in (recorded, *rows, *(vn.record(m, 0.1) for m in (copied, early, trial, model))):
        for name in right[0].keys() - {"tag"}:
            assert np.array_equal(run[name][1:], [each[name] for each in right], equal_nan=True), (
                name
            )


@pytest.mark.parametrize("seed", range(20))
def test_parts_that_are_added_in_motion_start_as_if_they_had_always_been_there(seed):
    def made(world, frames):
        random, mine = np.random.default_rng(seed), []
        for _ in range(4):
            world.step(frames)
            place = random.uniform(1, 4, 2)
            mine.append(world.rope(place, place + 1, 2, color="teal"))
            world.velocities[-1] = random.normal(size=2)
            world.spring(mine[random.integers(len(mine))].points[1], world.point(place / 2), 9, 1)
            if random.random() < 0.5:
                world.pin(mine[-1].points[0])
            else:
                world.drive(mine[-1].points[0], lambda t, at=place: at + t)
        return world

    late = made(Fountain(), 4)
    late.reset()
    right = made(Fountain(), 0)
    assert late.bodies == right.bodies
    assert_same_run(vn.record(late, 0.2), vn.record(right, 0.2))
