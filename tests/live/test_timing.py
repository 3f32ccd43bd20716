"""How many steps a frame takes, when frames are sent, and how finely they are painted."""

import numpy as np
import pytest

from verlet_nb.live import clock
from verlet_nb.live.session import player


def paced(wall, gaps, speed=1, cost=0.0):
    timer, count = player.Pace(), 0

    def step():
        wall.now += cost

    for gap in gaps:
        wall.now += gap
        count += timer.run(step, 1 / 60, speed)
    return count, timer.share


@pytest.mark.parametrize("speed", [0.1, 1, 2])
def test_time_keeps_pace_at_any_frame_rate(wall, speed):
    gaps = np.random.default_rng(1).uniform(0.005, 0.15, 200)
    count, share = paced(wall, gaps, speed)
    assert count / 60 == pytest.approx(speed * gaps.sum(), rel=0.01) and share == 1


def test_a_stall_causes_no_jump(wall):
    assert paced(wall, [1 / 30] * 30 + [5])[0] == 62


def test_too_much_work_slows_it_down_and_it_knows(wall):
    assert paced(wall, [0.02] * 100, cost=0.04)[1] == pytest.approx(1 / 60 / 0.06, rel=0.1)


def frame_starts(costs):
    timer, starts = clock.Clock(None, None), [0.0]
    for cost in costs:
        end = starts[-1] + cost
        starts.append(end + timer._rest(starts[-1], end))
    return np.array(starts)


def test_slow_frames_are_made_up_for_but_never_in_a_burst():
    starts = frame_starts(([0.05] + [0.015] * 9) * 30)
    assert starts[-1] == pytest.approx(300 / 30) and np.diff(starts).min() > 1 / 60
    assert np.diff(frame_starts([5] + [0.001] * 30))[-20:] == pytest.approx(1 / 30)


def test_an_overloaded_view_leaves_the_kernel_a_third_of_its_time():
    assert np.diff(frame_starts([0.1] * 10)) == pytest.approx(0.15)


def shares(loads):
    detail = player.Detail()
    return [detail.note(load) or detail.share for load in loads]


def test_detail_falls_under_a_lasting_load_and_comes_back_without_it():
    assert set(shares([5, 0.3, 0.3, 0.3] * 100)) == {1}  # a few slow frames change nothing
    assert shares([1.2] * 40)[-1] == 0.5
    assert shares([1.2] * 40 + [0.2] * 200)[-1] == 1


def test_detail_does_not_flicker_on_a_machine_that_is_just_too_slow():
    detail, seen = player.Detail(), []
    for _ in range(30 * 120):
        detail.note(1 if detail.share == 1 else 0.45)
        seen.append(detail.share)
    assert np.count_nonzero(np.diff(seen)) < 12  # in two minutes
