"""Draw a model, or a strobe picture of a run."""

from matplotlib.axes import Axes

from ..core import checks
from ..core.model import Model, picture_of, require_model
from ..core.picture import Labels, Picture
from ..lab.run import Run, replay
from .axes import axes_for
from .painter import paint


def draw(subject: Model | Picture | Run, ax: Axes | None = None, *, flashes: int = 10) -> Axes:
    """Draw a model as it is now. A Run becomes a strobe picture of `flashes` moments.

    >>> ax = vn.draw(vn.record(vn.Pendulum(), seconds=1), flashes=6)
    >>> ax.figure.savefig("strobe.png")
    """
    if isinstance(subject, Run):
        models = replay(subject, checks.integer("flashes", flashes, 1, 200))
        pictures = [picture_of(model) for model in models]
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
