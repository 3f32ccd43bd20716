"""Let a loop call Python, as for a user's own force."""

import weakref
from collections.abc import Callable

Function = Callable[[int, float, int], object]

_living: "weakref.WeakValueDictionary[int, Function]" = weakref.WeakValueDictionary()


class Raised(BaseException):
    """Carries a callback's error out of a loop, so that it does not pass for a failure of Numba."""


class Callback:
    """A loop is given the `handle` of this, which must be kept for as long as the loop runs."""

    def __init__(self, function: Function) -> None:
        def carefully(task: int, time: float, count: int) -> None:
            try:
                function(task, time, count)
            except Exception as error:
                raise Raised(error) from None

        self.handle, self._kept = id(carefully), carefully
        _living[self.handle] = carefully


def call_back(handle: int, task: int, time: float, count: int) -> None:
    """In a loop: call the Callback's function. Whatever that raises ends the kernel at once."""
    _living[handle](task, time, count)
