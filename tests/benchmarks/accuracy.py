"""The worst error of each kind, over the cases that the tests hold the accurate solver to."""

import numpy as np

import verlet_nb as vn

from ..world import bodies, errors, setups


def table():
    def pendulums(*angles):
        cases = [(n, a, g) for n in (0.25, 1, 5) for a in angles for g in (1.62, errors.G)]
        return np.max([errors.pendulum(*case) for case in cases], axis=0)

    rows = {
        "pendulum to 150°: period, energy": pendulums(5, 90, 150),
        "pendulum from 170°: period, energy": pendulums(170),
        "pendulum of 1 m from 90°: energy": errors.pendulum(1, 90)[1:],
        "double pendulum: energy, tip (m)": [
            errors.double_pendulum_energy(),
            errors.double_pendulum_tip(),
        ],
        "projectile (m): without, with friction": map(errors.projectile, (0, 0.8)),
        "spring: without, with damping": map(errors.spring, (0, 0.8)),
        "weighted rope of 20, 140 points: stretch": map(errors.weighted_rope, (20, 140)),
        "whip, FallingChain: energy": map(
            errors.energy_range, (setups.whip(), vn.FallingChain()), (10, 20)
        ),
        "coupled pendulums, cloth: energy": map(
            errors.energy_range, (setups.coupled_pendulums(), setups.cloth()), (30, 10)
        ),
        "knot, flail, hub, truss, linkage: energy": (
            max(errors.energy_range(make(ratio), 10) for ratio in (1, 30, 1000))
            for make in (
                setups.knot,
                setups.flail,
                setups.hub,
                setups.swinging_truss,
                setups.linkage,
            )
        ),
        "double four-bar: energy (J)": [np.ptp(vn.record(setups.double_four_bar(), 10)["energy"])],
        "string of 40, 150, 600 links: ripple": map(errors.ripple, (40, 150, 600)),
        "tethered ball: energy kept": (
            abs(errors.tethered_bounce(e)[0] / e**2 - 1) for e in (0.3, 0.8, 1)
        ),
        "ladder, pyramid, string: creep (m)": map(
            errors.creep, (setups.ladder, setups.pyramid, setups.string_on_a_peg)
        ),
        "catenary: sag": [errors.catenary()],
        "hanging chain: modes 1, 2, 3": map(errors.chain_mode, (1, 2, 3)),
        "folded chain of 21, 41, 101 links: time": map(errors.folded_chain, (21, 41, 101)),
        "tension from 30°, 90°, 150°": map(errors.swing_tension, (30, 90, 150)),
        "bowl of 20, 200, 1000 segments: energy": map(errors.bowl, (20, 200, 1000)),
        "loop of 100 segments: normal force": [errors.loop_normal_force()],
        "Atwood machine: acceleration": [errors.atwood()],
        "rolling: acceleration and spin": map(bodies.rolling, bodies.INERTIAS),
        "sliding sphere: speed and time": [bodies.skid()],
        "Atwood with a disc; string over a peg": [bodies.atwood(), bodies.table_edge()],
        "rod: period; ladder: height": [bodies.swinging_rod(), bodies.falling_ladder()],
        "stack of ten boxes: creep (m)": [bodies.moves(bodies.stack(jitter=0.05), 3600)],
        "Kepler orbit: energy": [errors.kepler()],
        "quadratic drag, magnetic, driven (m)": map(errors.added_force, errors.LAWS),
        "Kapitza at 20, 40, 50 Hz: slow period": map(errors.kapitza, (20, 40, 50)),
    }
    for name, values in rows.items():
        print(f"  {name:44}{', '.join(f'{value:.3g}' for value in values)}", flush=True)
