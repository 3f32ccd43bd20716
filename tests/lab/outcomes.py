"""What a loaded model does. The release that wrote a fixture also wrote down this."""

import numpy as np

import verlet_nb as vn


def look_at(model):
    seen = {"time": model.time} | model.measure()
    for name in ("positions", "velocities", "lengths", "pinned", "intact", "traced", "radii"):
        if hasattr(model, name):
            seen[name] = np.ravel(getattr(model, name)).astype(float).tolist()
    if isinstance(model, vn.World):
        seen["held"] = model.held
        seen["bodies"] = " ".join(map(repr, model.bodies))
    return seen


def outcomes(model):
    seen = {"opened": look_at(model)}
    for name, action in (("went on", model.step), ("reset", None), ("went on again", model.step)):
        action(12) if action else model.reset()
        seen[name] = look_at(model)
    return seen
