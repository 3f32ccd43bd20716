import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.scenes.catalog import SCENES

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


def test_a_throw_from_far_above_the_picture_still_has_one():
    assert vn.Projectile(height=5e4).picture().width == 24
