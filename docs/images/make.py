"""Remake the README's pictures: `python docs/images/make.py`."""

from pathlib import Path

import verlet_nb as vn

rope = vn.Rope(friction=0, end_mass=20, segment_length=0.19)
chain = vn.Chain(segments=139, segment_length=0.05, size=(8, 5.15))
chain.step(240)
rain = vn.Rain(seed=3, size=(0.1, 0.0644), rate=50)
rain.step(600)

for name, model, seconds in (("rope", rope, 4), ("chain", chain, 5.24), ("rain", rain, 1.6)):
    vn.animate(model, Path(__file__).with_name(f"{name}.gif"), seconds, fps=20, width=270)
