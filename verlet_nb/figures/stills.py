"""draw: a model as it is, or a strobe picture of a run."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..core import checks
from ..core.language import tr
from ..core.model import Model, picture_of, require_model
from ..core.picture import Labels, Picture, Shape, at_scales, extent, within_bounds
from ..lab import units
from ..lab.protocols import converges
from ..lab.run import Run, replay, source_of
from ..world import drawing
from ..world.world import World
from .axes import axes_for
from .painter import paint

MAX_FLASHES = 200


def draw(
    subject: Model | Picture | Run, ax: Axes | None = None,
    *, flashes: int = 10, interval: float | None = None, crop: bool = False,
) -> Axes:  # fmt: skip
    """Draw a model as it is now. With `crop`, only as much as it fills, and with no axes.

    A Run becomes a strobe picture: of `flashes` moments that are evenly spaced, or else of one
    every `interval` (s).

    >>> ax = vn.draw(vn.record(vn.Pendulum(), seconds=1), interval=0.2)
    >>> ax.get_title("right")
    'flashes 0.2 s apart'
    """
    crop, times = checks.flag("crop", crop), np.zeros(1)
    if isinstance(subject, Run):
        times = _flash_times(subject, checks.integer("flashes", flashes, 1, MAX_FLASHES), interval)
        pictures = _at_one_scale([model.copy() for model in replay(subject, times)], crop)
    elif interval is not None:
        raise ValueError("interval is for a strobe picture: give draw what vn.record returns")
    elif isinstance(subject, Picture):
        pictures = [_cropped(subject) if crop else subject]
    else:
        require_model(subject)
        pictures = _at_one_scale([subject], crop)
    last, margin = pictures.pop(), 0 if crop else 0.7
    tall = min(8, margin + (6.4 - margin) * last.height / last.width)
    ax = axes_for(ax, (min(6.4, margin + tall * last.width / last.height) if crop else 6.4, tall))
    if not pictures:
        paint(ax, last)
    else:
        _strobe(ax, pictures, last)
        words = tr("flashes {interval} apart", interval=units.written(times[1] - times[0], "s"))
        ax.set_title(words, loc="right", fontsize="small")
    ax.set_axis_off() if crop else ax.set(xlabel="x (m)", ylabel="y (m)")
    return ax


def _strobe(ax: Axes, earlier: list[Picture], last: Picture) -> None:
    """What stands still is drawn once, behind. Earlier flashes are fainter, and have no words."""
    looks = [{*map(_look, picture.shapes)} for picture in earlier]
    scenery = [
        s
        for s in last.shapes
        if not isinstance(s, Labels) and all(_look(s) in each for each in looks)
    ]
    still = {*map(_look, scenery)}
    paint(ax, Picture(*scenery, bounds=last.bounds))
    for i, picture in enumerate(earlier):
        moving = (s for s in picture.shapes if not isinstance(s, Labels) and _look(s) not in still)
        paint(ax, Picture(*moving, bounds=last.bounds), 0.3 + 0.4 * i / len(earlier))
    rest = [shape for shape in last.shapes if _look(shape) not in still] + [last.image]
    paint(ax, Picture(*filter(None, rest), bounds=last.bounds, background=last.background))


def _look(shape: Shape) -> tuple[bytes, ...]:
    return tuple(part.tobytes() for part in vars(shape).values() if isinstance(part, np.ndarray))


def _flash_times(run: Run, flashes: int, interval: float | None) -> checks.Array:
    """A model whose frames cannot be split is seen only after whole frames."""
    if not isinstance(model := source_of(run), Model):
        raise ValueError("this run holds measurements, and no model to draw. Use vn.plot for it.")
    first, last = max(run.time[0], run._moments[0].time), run.time[-1]
    if interval is not None:
        least = (last - first) / (MAX_FLASHES - 1)
        interval = checks.number("interval", interval, max(least, 1e-9), unit="s")
        frames = interval / model.dt
        if not converges(model) and abs(frames - round(frames)) > 1e-6 * frames:
            raise ValueError(
                f"interval must be a whole number of this model's frames of {model.dt:g} s, such "
                f"as {math.ceil(frames) * model.dt:.9g}, not {interval:g}"
            )
        return first + interval * np.arange(math.floor((last - first) / interval + 1e-6) + 1)
    if flashes == 1 or first == last:
        return np.array([last])
    if converges(model):
        return np.linspace(first, last, flashes)
    frames = round((last - first) / model.dt)
    gap = max(1, frames // (flashes - 1))
    return last - model.dt * gap * np.arange(min(flashes, frames + 1))[::-1]


def _at_one_scale(models: list[Model], crop: bool) -> list[Picture]:
    """Pictures with the same bounds, in which arrows of the same length mean the same."""
    worlds = [model for model in models if isinstance(model, World)]
    if not worlds:
        pictures = [*map(picture_of, models)]
        pictures = [*map(_cropped, pictures)] if crop else pictures
        return [_within(each, _around([p.bounds for p in pictures])) for each in pictures]
    bounds = _around([world.bounds() for world in worlds])
    if crop and len(worlds[-1].positions):
        share = 0.07
        if worlds[-1].show_forces or worlds[-1].show_velocity:  # a lone part must not dwarf them
            share = 0.3 if np.ptp(worlds[-1]._tables.centers()) or len(worlds) > 1 else 0.8
        bounds = _padded(
            _around([box for w in worlds for box in drawing.extents(w._followed())]),
            share,
        )
    with within_bounds(bounds), at_scales({}):
        for world in worlds if len(worlds) > 1 else ():  # to find the scale that suits them all
            picture_of(world)
        return [*map(picture_of, worlds)]


def _around(boxes: list[Any]) -> tuple[float, ...]:
    each = np.reshape(boxes, (-1, 4)).astype(float)
    return (*each[:, :2].min(axis=0).tolist(), *each[:, 2:].max(axis=0).tolist())


def _padded(box: tuple[float, ...], share: float) -> tuple[float, ...]:
    """With a margin of this share of its size. It is wide enough for a label on each side."""
    left, bottom, right, top = box
    size = max(right - left, 1.6 * (top - bottom)) or 1
    side = max(share * size, (min(5 * share, 2) * size - (right - left)) / 2)
    return left - side, bottom - share * size, right + side, top + share * size


def _cropped(picture: Picture) -> Picture:
    if picture.image or not picture.shapes:
        return picture
    low, high = np.reshape(picture.bounds, (2, 2))
    box = _padded(_around([*map(extent, picture.shapes)]), 0.07)
    return _within(picture, (*np.maximum(box[:2], low), *np.minimum(box[2:], high)))


def _within(picture: Picture, bounds: tuple[float, ...]) -> Picture:
    if picture.image or bounds[0] >= bounds[2] or bounds[1] >= bounds[3]:  # all is out of sight
        return picture
    return Picture(*picture.shapes, bounds=bounds, background=picture.background)
