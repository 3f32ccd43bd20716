"""Draw a model, or a strobe picture of a run."""

import numpy as np
from matplotlib.axes import Axes

from .. import checks
from ..lab.run import Run
from ..model import Model, picture_of, require_model
from ..picture import Labels, Picture
from .painter import paint
from .paper import axes_for


def draw(subject: Model | Picture | Run, ax: Axes | None = None, *, flashes: int = 10) -> Axes:
    """Draw a model as it is now. A Run becomes a strobe picture of `flashes` moments."""
    if isinstance(subject, Run):
        first = max(subject.time[0], subject._states[0]["time"])
        times = np.linspace(subject.time[-1], first, checks.integer("flashes", flashes, 1, 200))
        pictures = [picture_of(model) for model in subject._replay(times[::-1])]
    elif isinstance(subject, Picture):
        pictures = [subject]
    else:
        require_model(subject)
        pictures = [picture_of(subject)]
    last = pictures.pop()
    ax = axes_for(ax, (6.4, min(8, 0.7 + 5.7 * last.height / last.width)))
    for i, picture in enumerate(pictures):
        shapes = (shape for shape in picture.shapes if not isinstance(shape, Labels))
        paint(ax, Picture(*shapes, bounds=picture.bounds), 0.15 + 0.4 * i / len(pictures))
    paint(ax, last)
    ax.set(xlabel="x (m)", ylabel="y (m)")
    return ax
