import numpy as np
import pytest

import verlet_nb as vn

from ..models import link_lengths


def test_the_follow_rule_by_hand():
    chain = vn.Chain(segments=1, segment_length=1, start=(0, 0))
    chain.move_to((3, -4))
    assert chain.positions == pytest.approx(np.array([(2.4, -3.2), (3, -4)]))


def test_a_fixed_chain_is_shifted_back_so_its_tip_misses():
    chain = vn.Chain(segments=1, segment_length=1, start=(0, 0), fixed=True)
    chain.move_to((3, -4))
    assert chain.positions == pytest.approx(np.array([(0, 0), (0.6, -0.8)]))
    assert chain.measure()["miss"] == pytest.approx(4)


@pytest.mark.parametrize("points", [140, 5000])
def test_long_chains_follow_their_path(points):
    chain = vn.Chain(segments=points - 1, segment_length=3 / points)
    run = vn.record(chain, 1, positions=True)
    assert link_lengths(run.positions[-1]) == pytest.approx(3 / points, abs=1e-9)
    assert np.ptp(run["tip_x"]) > 1 and run["miss"].max() < 1e-9


def awkward_targets(chain, random):
    """Anywhere; on the root; on a joint; in line with the chain; barely in and out of reach."""
    root, reach = np.array(chain.start), chain.segments * chain.segment_length
    yield from (root + (0, share * reach) for share in (-0.5, 0.5, -2, 0))
    for _ in range(15):
        way = np.exp(2j * np.pi * random.random())
        far = reach * random.choice([random.uniform(0, 1.5), 0.9999, 1.0001, 0.001])
        yield root + far * np.array([way.real, way.imag])
        yield chain.positions[random.integers(chain.segments + 1)].copy()


@pytest.mark.parametrize("segments", [2, 3, 7, 40, 139])
def test_fabrik_arrives_or_points_straight(segments):
    chain = vn.Chain(segments=segments, segment_length=3 / segments, fixed=True, method="fabrik")
    for target in awkward_targets(chain, np.random.default_rng(segments)):
        chain.move_to(target)
        beyond = np.linalg.norm(target - chain.start) - 3
        assert chain.measure()["miss"] == pytest.approx(max(beyond, 0), abs=1e-3)
        if beyond > 0:
            assert np.abs(chain.bends).max() < 0.1
        assert chain.positions[0] == pytest.approx(chain.start, abs=1e-12)
        assert link_lengths(chain.positions) == pytest.approx(3 / segments, abs=1e-9)


@pytest.mark.parametrize("seed", range(24))
def test_limits_and_lengths_always_hold(seed):
    random = np.random.default_rng(seed)
    segments, most = int(random.integers(2, 9)), random.choice([0, 20, 90, 180])
    limits = np.sort(random.uniform(-most, most, (segments - 1, 2))) if seed % 3 else None
    method, fixed = ("follow", "fabrik")[seed % 2], seed % 4 != 0
    chain = vn.Chain(segments=segments, max_bend=most, limits=limits, method=method, fixed=fixed)
    low, high = (-most, most) if limits is None else limits.T
    for target in awkward_targets(chain, random):
        chain.move_to(target)
        assert (chain.bends >= low - 1e-6).all() and (chain.bends <= high + 1e-6).all()
        assert link_lengths(chain.positions) == pytest.approx(0.2, abs=1e-9)


def test_the_tail_traces_a_tractrix():
    link = vn.Chain(segments=1, segment_length=1, start=(0, 1))
    for pulled in np.linspace(0, 3, 3001):
        link.move_to((pulled, 0))
        exact = pulled - np.tanh(pulled), 1 / np.cosh(pulled)
        assert np.abs(link.positions[0] - exact).max() < 1e-3
    assert vn.theory.tractrix(3, 1) == pytest.approx(exact)


def test_colours_alternate_or_blend():
    def tones(segments):
        links = max(vn.Chain(segments=segments).picture().shapes, key=lambda s: len(s.colors))
        return len(np.unique(links.colors, axis=0))

    assert tones(8) == 2 and tones(139) > 100


def test_settings_that_contradict_each_other_are_refused():
    chain = vn.Chain(segments=2, limits=[(40, 90)])
    with pytest.raises(ValueError, match="max_bend=10 rules out"):
        chain.max_bend = 10
    with pytest.raises(ValueError, match="one entry for each of the 4 joints"):
        chain.segments = 5
    chain.step()
    assert (chain.max_bend, chain.segments) == (180, 2)


@pytest.mark.parametrize("fixed", [False, True])
def test_the_longest_chain_is_seen_whole(fixed):
    chain = vn.Chain(segments=200, segment_length=1, fixed=fixed)
    for _ in range(5):
        left, bottom, right, top = chain.picture().bounds
        assert ((chain.positions >= (left, bottom)) & (chain.positions <= (right, top))).all()
        chain.step(30)
    assert vn.Chain().picture().bounds == pytest.approx((0.88, 0.35, 7.12, 4.25))


def test_the_pointer_cannot_zoom_the_picture_out_for_good():
    chain = vn.Chain(segments=60)
    first = chain.picture().width
    for i in range(600):
        left, bottom, right, _ = chain.picture().bounds
        chain.hover((left + (right - left) * (0.5 + 0.4 * np.sin(i / 20)), bottom))
        chain.step()
    assert chain.picture().width <= 1.1 * first


# As a robot arm


def arm(lengths=(1, 0.7, 0.3), **settings):
    return vn.Chain(lengths=lengths, start=(0, 0), fixed=True, method="fabrik", **settings)


def test_angles_can_be_set_and_are_measured():
    chain = arm()
    chain.angles = [90, -90, 180]
    chain.step(3)
    assert chain.positions == pytest.approx(
        np.array([(0, 0), (0, 1), (0.7, 1), (0.4, 1)]), abs=1e-9
    )
    assert [chain.measure()[f"angle_{k}"] for k in range(2)] == pytest.approx([90, -90])
    chain.max_bend = 100
    with pytest.raises(ValueError, match=r"angles\[2\] must be within.*-100° to 100°, not 120°"):
        chain.angles = [0, 0, 120]
    with pytest.raises(ValueError, match="must be 3 numbers"):
        chain.angles = [0]


def test_two_segments_obey_the_law_of_cosines():
    chain = arm([1, 0.6])
    chain.move_to((1.2, 0.3))
    assert np.cos(np.radians(chain.angles[1])) == pytest.approx((1.53 - 1.36) / 1.2, abs=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_an_arm_reaches_all_that_it_can(seed):
    random = np.random.default_rng(seed)
    lengths = random.uniform(0.1, 1, random.integers(2, 6))
    chain, nearest = arm(lengths), max(0, 2 * lengths.max() - lengths.sum())
    for far in (nearest + 1e-3, *random.uniform(nearest, lengths.sum(), 10), lengths.sum()):
        heading = random.uniform(0, 7)
        chain.move_to((far * np.cos(heading), far * np.sin(heading)))
        assert chain.measure()["miss"] < 1e-3
        assert link_lengths(chain.positions) == pytest.approx(lengths, abs=1e-9)


def test_an_arm_draws_a_path_of_your_own(tmp_path):
    chain = arm(path=lambda t: (1 + 0.5 * np.cos(t), 0.5 * np.sin(t)), show_trail=True)
    run = vn.record(chain, 2).between(0.01)
    assert run["tip_x"] == pytest.approx(1 + 0.5 * np.cos(run.time), abs=1e-3)
    chain.step(100)
    trail = chain.picture().shapes[0].points
    assert len(trail) == 100 and np.hypot(*(trail - (1, 0)).T) == pytest.approx(0.5, abs=1e-3)
    with pytest.raises((TypeError, ValueError), match="function"):
        vn.save(chain, tmp_path / "arm.json")
    chain.path = "none"
    vn.save(chain, tmp_path / "arm.json")
    assert np.array_equal(vn.load(tmp_path / "arm.json").picture().shapes[0].points, trail)
    chain.path = lambda t: "here" if t else (1, 0)
    with pytest.raises((TypeError, ValueError), match="the path's position at t = 1.683 s"):
        chain.step()
