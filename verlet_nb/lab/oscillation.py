"""The period, amplitude and decay of an oscillation, to better than a frame."""

import numpy as np

from ..core import notices
from ..core.checks import Array
from . import swings
from .spectra import samples


class Oscillation:
    """Raises ValueError if the values have no steady period."""

    def __init__(self, name: str, times: Array, values: Array, is_simulated: bool) -> None:
        times, values = samples(times, values)
        if len(values) < 5 or np.ptp(values) <= 1e-9 * np.abs(values).max():  # only round-off
            raise swings.no_oscillation(name)
        first = 0 if is_simulated else swings.release(times, values)
        times, values = times[first:], values[first:]
        self.swings = _swings(name, times, values, is_simulated)
        self.name, self.start, self.end = name, times[0], times[-1]
        self.period = float(self.swings.period)
        self.first_size = np.ptp(values[times <= times[0] + self.period]) / 2

    def amplitude(self) -> float:
        """Where it settles, if it does; otherwise at the start."""
        sizes, (first, rate) = self.swings.sizes, self._envelope()
        starts_smaller = rate < 0 and self.first_size < 0.8 * first  # than its exponential does
        if self._misfit() < 0.02 and not starts_smaller:
            return first
        if settled := self._settled():
            return settled
        if starts_smaller or sizes.max() - 4 * self.swings.noise > 1.25 * sizes[:2].max():
            raise ValueError(
                f"{self.name} has no one amplitude: its swings grow from {self.first_size:.3g} to "
                f"{sizes.max():.3g}, and have not settled. Record for longer, or take a part of "
                "the run with between(start, end)."
            )
        return self._envelope(slice(max(3, len(sizes) // 8)))[0]

    def decay_rate(self) -> float:
        misfit = self._misfit()
        if misfit > 0.25 or (misfit > 0.02 and self._settled()):
            notices.say(
                f"The swings of {self.name} do not decay exponentially, so this rate is only a "
                "mean. Take a part of the run with between(start, end)."
            )
        return self._envelope()[1]

    def _envelope(self, part: slice = slice(None)) -> tuple[float, float]:
        """The starting amplitude and the rate of the exponential that fits these swings."""
        times, sizes, weights = (column[part] for column in self.swings[1:4])
        slope, height = np.polyfit(times - self.start, np.log(sizes), 1, w=weights)
        # A size is the mean of two turning points, and so lies above a curved envelope.
        return float(np.exp(height) / np.cosh(slope * self.swings.length / 2)), float(-slope)

    def _misfit(self) -> float:
        """How far the swings stray from an exponential, beyond noise, as a share of the largest."""
        found, (first, rate) = self.swings, self._envelope()
        fitted = (
            first * np.exp(-rate * (found.times - self.start)) * np.cosh(rate * found.length / 2)
        )
        return float((np.abs(fitted - found.sizes).max() - 4 * found.noise) / found.sizes.max())

    def _settled(self) -> float | None:
        """The size of the last swings, if the last third of the run is steady."""
        found = self.swings
        late = found.sizes[found.times > self.end - (self.end - self.start) / 3]
        is_steady = len(late) >= 3 and np.ptp(late) < 0.02 * late.mean() + 6 * found.noise
        is_clear = is_steady and late.mean() > 20 * found.noise
        return float(late[len(late) // 2 :].mean()) if is_clear else None


def _swings(name: str, times: Array, values: Array, is_simulated: bool) -> swings.Swings:
    if swings.is_rough(values):
        try:
            return swings.by_short_fits(name, times, values)
        except ValueError:
            if not is_simulated:  # in a simulation, what looks like noise may be real
                raise
    return swings.at_turning_points(name, times, values)
