"""A subclass's own notes on the parts that are added from outside.

`build` may make `self.balls = []`, and a method `add_ball` add a point and append its index. Reset
runs `build` again and puts the point back, so it must put that entry back as well. A *companion*
is an attribute that grew between two frames, while parts were added.
"""

from typing import Any

import numpy as np

from ..core import notices
from ..core.copying import State
from .structure import Structure


def size(value: Any) -> int:
    """The length of a list, a dict or an array, or the value of a counter; else -1."""
    if isinstance(value, (list, dict)) or (isinstance(value, np.ndarray) and value.ndim):
        return len(value)
    return value if type(value) is int else -1


def note_sizes(s: Structure, attributes: State, names: Any) -> None:
    s.sizes = {name: size(attributes.get(name)) for name in names}


def note_growth(s: Structure, attributes: State) -> None:
    """Parts may have been added since `note_sizes`."""
    if s.outside and s.has_additions:
        grown = [name for name, was in s.sizes.items() if 0 <= was < size(attributes.get(name))]
        s.companions = sorted({*s.companions, *grown})
    s.outside = False


def put_back(names: list[str], old: State, new: State, same_indices: bool) -> list[str]:
    """Add to the attributes in `new` what they lack of those in `old`. Returns their names."""
    names = [n for n in names if type(old.get(n)) is type(new.get(n)) and size(new.get(n)) >= 0]
    if names and not same_indices:
        words = f"Reset could not put back what was added to {names[0]}: the indices have changed."
        notices.say(words, notices.NotPutBack)
        return []
    for name in names:
        was, now = old[name], new[name]
        if isinstance(now, list):
            now += was[len(now) :]
        elif isinstance(now, dict):
            now |= was | now
        else:
            new[name] = was if type(now) is int else np.concatenate([now, was[len(now) :]])
    return names
