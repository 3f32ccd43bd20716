"""Reset clears, builds, and puts back what came from outside. A sweep runs that experiment."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.scenes.catalog import BUILT_IN

from .lab.students import Fountain, Kicked, Wave
from .models import Ball

pytestmark = pytest.mark.filterwarnings("error")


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


@pytest.mark.parametrize("frames", [0, 30])
def test_a_kick_before_the_start_is_in_every_row(frames):
    pendulum = vn.Pendulum(angle=0)
    if frames:  # Reset keeps it only along with an added part
        pendulum.disc((9, 9), 0.1)
    pendulum.velocities[1] = 1, 0
    pendulum.step(frames)
    lengths = np.array([1, 2])
    table = vn.sweep(pendulum, 1, length=lengths, reduce=lambda run: run["angle"].max())
    exact = np.degrees(np.arccos(1 - 1 / (2 * 9.81 * lengths)))
    assert table["result"] == pytest.approx(exact, rel=1e-3)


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


def weighted(**settings):
    pendulum = vn.Pendulum(**settings)
    weight = pendulum.point((1, -1))
    pendulum.spring(1, weight)
    pendulum.link(0, weight, 0.1, length=2)
    vn.World.angle(pendulum, 0, 1, weight, 0.2)
    return pendulum


def test_a_rebuilt_scene_is_what_the_same_lines_would_have_made():
    (run,) = vn.sweep(weighted(), 0.5, angle=[20], positions=True).runs
    right = vn.record(weighted(angle=20), 0.5, positions=True)
    assert run.positions == pytest.approx(right.positions, abs=1e-9)


def test_what_cannot_be_put_back_is_named_and_is_no_row():
    rope = vn.Rope()
    rope.link(20, rope.point((7, 2)))
    rope.unpin(0)
    with pytest.warns(UserWarning, match=r"2 of 3 runs failed.*could not put back.*1 link"):
        table = vn.sweep(rope, 0, segments=[10, 20, 21])
    assert [run is not None for run in table.runs] == [False, True, False]
    with pytest.warns(UserWarning, match="could not put back 1 link"):
        rope.segments = 10
    assert len(rope.positions) == 12 and len(rope.links) == 10 and not rope.pinned.any()


def test_a_starting_value_yields_to_the_parameter_that_sets_it():
    ball = vn.Projectile()
    ball.disc((9, 9), 0.1)
    ball.velocities[0] = 1, 1
    with pytest.warns(UserWarning, match="could not put back 1 starting velocity"):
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
    with pytest.warns(UserWarning, match="1 of 2 runs failed.*y was set by hand"):
        table = vn.sweep(ball, 0, height=[2, 5])
    assert table.runs[0]["height"][0] == 9


def test_a_parameter_that_was_assigned_is_no_edit():
    def starts(**values):
        return [run["height"][0] for run in vn.sweep(ball, 0, **values).runs]

    ball = Dropped()
    ball.height = 5
    assert starts(gravity=[1, 2]) == [5, 5] and starts(height=[1, 3]) == [1, 3]
    with pytest.warns(UserWarning, match=r"height was changed after the last reset.*reset\(\)"):
        assert starts(height=[1, 5]) == [1, 5]
    with pytest.warns(UserWarning, match="height was changed"):
        assert starts(gravity=[9.81]) == vn.record(ball, 0)["height"].tolist()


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


def test_pushes_in_a_loop_of_trials_do_not_pile_up():
    spring, ends = vn.Spring(), set()
    for _ in range(3):
        spring.reset()
        for _ in range(5):
            spring.velocities[1, 1] += 0.5
            spring.step()
        ends.add(spring.measure()["displacement"])
    assert len(ends) == 1


@pytest.mark.parametrize("saved", [False, True])
def test_a_subclass_s_notes_on_added_parts_come_back_with_them(saved, tmp_path):
    class Charged(Counting):
        def build(self):
            self.count, self.charges, self.balls, self.times = 0, np.ones(1), [], []
            self.point((4, 1))

        def advance(self, dt):
            self.velocities[:, 0] += self.charges * dt
            self.times.append(self.time)
            vn.World.advance(self, dt)

        def grab(self, position):
            self.charges = np.append(self.charges, -1)
            self.balls.append(self.point(position))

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


def test_a_random_start_is_no_edit():
    class Scattered(Dropped):
        def reset(self):
            self.y, self.v = self.height + np.random.default_rng().random(), 0.0

    ball = Scattered()
    table = vn.sweep(ball, 0, height=[2, 5], reduce=lambda run: run["height"][0])
    assert table["result"][0] == ball.y and 5 <= table["result"][1] < 6
    assert len({run["height"][0] for run in vn.sweep(ball, 0, height=[2] * 5).runs}) == 5


def set_up_at_random(model, random):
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
    if "gravity" in model.parameters and not isinstance(model, vn.Rain):  # whose reset reads it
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
    if isinstance(model, vn.Rain):
        actions += [lambda: model.add(place()), lambda: model.set(trails=random.random())]
    if isinstance(model, Ball):
        actions.append(lambda: setattr(model, "y", random.random()))
    for action in random.choice(actions, 7):
        action()


@pytest.mark.parametrize("cls", [*BUILT_IN.values(), Wave, Kicked, Counting, Rod, Ball])
@pytest.mark.parametrize("seed", range(4))
def test_at_time_0_every_row_is_what_record_gives(cls, seed):
    """A parameter that does nothing tells the row at the model's own values from another."""
    model = type("Tagged", (cls,), {"tag": vn.param(0, rebuild=seed % 2)})()
    set_up_at_random(model, np.random.default_rng([seed, *cls.__name__.encode()]))
    right = vn.record(model, 0.1)
    for run in vn.sweep(model, 0.1, tag=[0, 1]).runs:
        assert_same_run(run, right)
