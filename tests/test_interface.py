"""data/interface.txt is a record of the documented names, with their arguments and defaults.

It may change, with an entry in CHANGELOG.md. `python -m tests.test_interface` prints it anew.
"""

import inspect
import re

import ipywidgets

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.scenes.catalog import BUILT_IN, name_of

from .models import DATA, FUNCTIONS, ROOT, SIMPLE


def examples():
    """One of each kind of object that a user can get hold of."""
    rope, at = vn.Rope(), (0, 0)
    shapes = vn.Lines([]), vn.Polygons([]), vn.Arrows(at, at), vn.Discs(at, 1), vn.Labels(at, "")
    fitted = vn.fit(vn.Pendulum(), vn.record(vn.Pendulum(), 0.2), "angle", "length")
    return [
        vn.Model(), vn.World(), *(cls() for cls in BUILT_IN.values() if cls is not vn.World),
        *(cls() for cls in SIMPLE),
        vn.World().box(at), rope.parameters["gravity"], rope.picture(), *shapes, vn.Image([[0]]),
        vn.record(rope, 0), vn.sweep(rope, 0, gravity=[1]), vn.View(rope), vn.gallery(),
        fitted, course.Exercise(abs, [1]),
    ]  # fmt: skip


def members(thing):
    """Its public names, less those that come with a class that is listed already."""
    bases = [base for base in (vn.World, vn.Model, ipywidgets.VBox) if isinstance(thing, base)]
    inherited = next((dir(base()) for base in bases if type(thing) is not base), [])
    return [name for name in dir(thing) if name[0] != "_" and name not in inherited]


def call(function):
    """The arguments as a caller sees them, without their types."""
    arguments = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in arguments]))


def interface():
    for module in (vn, vn.theory, vn.integrators, course):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            is_model = isinstance(value, type) and issubclass(value, vn.Model)
            made_by_users = callable(value) and not is_model and name not in ("Sweep", "Fit")
            yield f"{module.__name__}.{name}{call(value) if made_by_users else ''}"
            if is_model:  # each default on a line of its own, where it is first given
                listed = (b for b in value.__mro__[1:] if b.__name__ in vn.__all__)
                base = next((b.parameters for b in listed), {})
                own = (spec for spec in value.parameters.values() if spec != base.get(spec.name))
                yield from (f"{name}({spec.name}={spec.default!r})" for spec in own)
    for thing in examples():
        for name in members(thing):
            if name not in getattr(thing, "parameters", ()):
                value = getattr(thing, name)
                arguments = call(value) if inspect.ismethod(value) else ""
                yield f"{name_of(type(thing))}.{name}{arguments}"
    for name, function in FUNCTIONS.items():
        yield f"verlet_nb.simple.{name}{call(function)}"
    for cls in SIMPLE:
        own = (spec for spec in cls.parameters.values() if spec.name != "dt")
        yield from (f"{name_of(cls)}({spec.name}={spec.default!r})" for spec in own)


def test_the_record_is_up_to_date():
    assert [*interface()] == (DATA / "interface.txt").read_text(encoding="utf-8").splitlines()


def test_all_of_it_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"`([^`]+)`", reference.replace("```", "`")))
    names = [*vn.__all__, *vn.theory.__all__, *vn.integrators.__all__, *FUNCTIONS]
    names += [name for thing in examples() for name in members(thing)]
    assert not set(names) - set(re.findall(r"\w+", code))
    assert all(getattr(vn, name).__doc__ for name in vn.__all__)


if __name__ == "__main__":
    print(*interface(), sep="\n")
