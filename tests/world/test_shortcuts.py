"""The accurate solver gives the same motion without its short cuts."""

import sys

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.world.accurate import shortcuts
from verlet_nb.world.accurate.solver import AccurateSolver
from verlet_nb.world.accurate.workspace import Shortcuts

from . import bodies, setups
from .test_bodies import workshop


def thrown_balls():
    world = vn.World(friction=0.1)
    for k in range(5):
        world.ball((1 + k, 0.5 + 0.1 * k), velocity=(0.2, 0))
    return world


def billiards():
    world = vn.World(bounce=0.9)
    world.ball((1, 1), velocity=(3, 0.1)), world.ball((1.23, 1.05))
    return world


# For each switch: its predicate, a world that uses it, and how far (m) that may move anything in
# half a second. Merged kicks and a single sweep change the error of a solve. Substeps may take a
# hit 1 µs early, and where they end depends on the batch. A taut rope sags less.
# The rest are exact.
CASES = {
    "free_flight": (shortcuts.can_fly, vn.Projectile, 1e-12),
    "batching": (shortcuts.can_batch, thrown_balls, 1e-6),
    "billiards": (shortcuts.can_play_billiards, billiards, 1e-5),
    "sleeping": (shortcuts.is_at_rest, bodies.stack, 1e-9),
    "open_space": (shortcuts.is_in_open_space, vn.Rope, 0),
    "wall_clearance": (shortcuts.is_far_from_walls, thrown_balls, 0),
    "contact_reuse": (shortcuts.can_reuse_contacts, lambda: setups.pyramid(6), 1e-9),
    "step_size_reuse": (shortcuts.can_reuse_step_size, vn.DoublePendulum, 1e-9),
    "merged_kicks": (shortcuts.can_merge_kicks, vn.Rope, 1e-8),
    "measuring_in_sweep": (shortcuts.can_measure_in_sweep, lambda: setups.cloth(20, 20), 0),
    "single_sweep": (shortcuts.can_sweep_once, lambda: setups.cloth(8, 8, 0.2, 0.3), 1e-5),
    "taut_ropes": (shortcuts.can_steady_taut_ropes, lambda: setups.cloth(7, 4), 2e-4),
}


def moved(make, monkeypatch, off):
    monkeypatch.setattr(AccurateSolver, "shortcuts_off", off)
    world = make()
    world.step(30)
    return world


def is_taken(predicate, world):
    answers = []

    def watch(frame, event, answer):
        if event == "return" and frame.f_code is predicate.__code__:
            answers.append(answer)

    with jit.uncompiled():
        sys.setprofile(watch)
        try:
            world.step()
        finally:
            sys.setprofile(None)
    return any(answers)


@pytest.mark.parametrize("name", Shortcuts.__annotations__)
def test_a_short_cut_can_be_switched_off_and_changes_nothing(name, monkeypatch):
    predicate, make, allowed = CASES[name]
    assert is_taken(predicate, make())
    usual, plain = (moved(make, monkeypatch, off) for off in ((), (name,)))
    assert not is_taken(predicate, make())
    assert np.abs(usual.positions - plain.positions).max() <= allowed


@pytest.mark.parametrize("make", [workshop, vn.Cradle, vn.Ragdoll, setups.coupled_pendulums])
def test_the_method_is_whole_without_any(make, monkeypatch):
    usual, plain = (moved(make, monkeypatch, off) for off in ((), tuple(CASES)))
    assert usual.positions == pytest.approx(plain.positions, abs=1e-6)
    assert usual.measure()["energy"] == pytest.approx(plain.measure()["energy"], rel=1e-6)
