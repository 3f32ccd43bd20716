"""What every simulation is: parameters, a state that steps, measurements and a picture."""

import copy
import inspect
import sys
import weakref
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from . import checks
from .checks import XY, brief
from .declaring import declare
from .params import Parameter, param
from .picture import Labels, Picture
from .state import State, is_finite, snapshot

M = TypeVar("M", bound="Model")
MAX_FRAMES = 10_000_000


class Model:
    """Subclass this: declare parameters with `param`, and write four methods.

    `reset` makes the state, `advance` moves it on, `measure` reports on it and `picture`
    describes it. Views, recordings, sweeps, exports and saved files then work by themselves.
    """

    time: float  # s since the last reset

    parameters: ClassVar[dict[str, Parameter]] = {}  # filled in from the `param` declarations
    units: ClassVar[dict[str, str]] = {}  # of the measurements; adds to those of the base class
    controls: ClassVar[tuple[str, ...]] = ()  # the parameters that a view shows first
    presets: ClassVar[dict[str, dict[str, Any]]] = {}  # a button each, setting parameters
    tools: ClassVar[tuple[str, ...]] = ("grab",)  # and "cut", "pin"; the first is chosen

    dt: float = param(1 / 60, unit="s", valid=(1e-6, 10), help="The length of one frame")

    # Not part of the state, so never copied or saved. A subclass keeps such things in `_cache`.
    _TRANSIENT: ClassVar[frozenset[str]] = frozenset({"_cache", "_watchers", "_busy"})

    def __init__(self, *unnamed: Any, **values: Any) -> None:
        if unnamed:
            example = (*self.controls, *reversed(self.parameters))[0]
            raise TypeError(
                f"{type(self).__name__} takes its parameters by name, such as {example}=..., "
                f"not {brief(unnamed[0])} alone"
            )
        vars(self).update({name: spec.default for name, spec in self.parameters.items()})
        vars(self).update(self._checked(values))
        self.__post_init__()

    def __post_init__(self) -> None:
        self.__setstate__({"time": 0.0})
        self.reset()

    # What a subclass writes

    def reset(self) -> None:
        """Put the state at its start. The clock goes back to zero by itself."""

    def advance(self, dt: float) -> None:
        """Move the state on by `dt` seconds. Call `step`, which also keeps the clock."""

    def measure(self) -> dict[str, float]:
        """Numbers worth recording, by name; `units` holds their units."""
        return {}

    def picture(self) -> Picture:
        """What the model looks like now."""
        hint = f"{type(self).__name__} has no picture() yet"
        return Picture(Labels((4, 2.5), hint), bounds=(0, 0, 8, 5))

    def changed(self, name: str) -> None:
        """Called when a parameter has been given a new value."""

    # What the pointer calls, with positions in metres

    def hover(self, position: XY | None) -> XY | None:
        """The pointer is here (None: it has left). Return the point in reach, to get a ring."""
        return None

    def grab(self, position: XY) -> Any:
        """The button went down here."""

    def drag(self, position: XY) -> None:
        """The pointer moved here with the button down."""

    def release(self) -> None:
        """The button went up."""

    def pose(self) -> None:
        """Follow a drag without time passing: a paused view calls this after `drag`."""

    # What every model can do

    def step(self, frames: int = 1) -> None:
        """Move on by one frame of `dt`, or by several. A frame that fails is undone."""
        if type(frames) is not int or frames != 1:
            frames = checks.integer("frames", frames, 0, MAX_FRAMES)
        own = vars(self)
        for _ in range(frames):
            before, was_busy = self._before_step(), self._busy
            try:
                own["_busy"] = True
                self.advance(self.dt)
                self._require_finite(before)
                own["time"] = before["time"] + self.dt
            except BaseException:  # an interrupt too
                self._restore(before)
                raise
            finally:
                own["_busy"] = was_busy

    def _quick_step(self) -> Callable[[], None]:
        """A `step` with no undo, for a copy that nothing else touches: several times as fast."""
        own = vars(self)

        def step() -> None:
            own["_busy"] = True
            self.advance(self.dt)
            own["time"] += self.dt
            own["_busy"] = False

        return step if type(self).step is Model.step else self.step

    def set(self, **values: Any) -> None:
        """Change several parameters at once. If any value is refused, none changes."""
        new = self._checked(values)
        new = {name: v for name, v in new.items() if not same(v, getattr(self, name))}
        rebuild = any(self.parameters[name].rebuild for name in new)
        settings, before = self.settings(), self._snapshot()
        try:
            vars(self).update(new)
            for name in new:
                self.changed(name)
            if rebuild:
                self.reset()
        except BaseException:
            vars(self).update(settings)
            self._restore(before)
            raise
        if new:
            for watcher in list(self._watchers):
                watcher._model_changed(restarted=rebuild)

    def settings(self) -> dict[str, Any]:
        """The value of every parameter."""
        return {name: getattr(self, name) for name in self.parameters}

    def copy(self: M, **values: Any) -> M:
        """An independent twin at this moment. Any `values` are then `set`, which may restart it."""
        twin = copy.deepcopy(self)
        if values:
            twin.set(**values)
        return twin

    def __repr__(self) -> str:
        shown = (f"{name}={brief(value)}" for name, value in self._unusual().items())
        return f"{type(self).__name__}({', '.join(shown)})"

    # The machinery behind that

    def __init_subclass__(cls) -> None:
        declare(cls, Model)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.parameters and "time" in vars(self):
            self.set(**{name: value})
        elif name in self.parameters:  # a constructor written by @dataclass
            vars(self)[name] = self.parameters[name]._check(value)
        elif name in vars(self) or self._is_caller() or _is_settable(type(self), name, value):
            object.__setattr__(self, name, value)
        else:
            raise AttributeError(self._no_such(name))

    def _is_caller(self) -> bool:
        """Is one of the model's own methods assigning? Only they may make up new attributes."""
        if vars(self).get("_busy", True):
            return True
        frame = sys._getframe(2)
        code = frame.f_code
        first = code.co_varnames[0] if code.co_argcount else ""
        is_method = first == "self" or hasattr(type(self), code.co_name)
        return is_method and frame.f_locals.get(first) is self

    def _no_such(self, name: str) -> str:
        advice = checks.suggest(name, self.parameters)
        return f"{type(self).__name__} has no parameter {name!r}. {advice}"

    def _checked(self, values: dict[str, Any]) -> dict[str, Any]:
        for name in values:
            if name not in self.parameters:
                raise TypeError(self._no_such(name))
        return {name: self.parameters[name]._check(value) for name, value in values.items()}

    def _unusual(self) -> dict[str, Any]:
        """The settings that differ from their defaults."""
        settings = self.settings().items()
        return {name: v for name, v in settings if not same(v, self.parameters[name].default)}

    def _state(self) -> State:
        skip = self._not_state
        return {name: value for name, value in vars(self).items() if name not in skip}

    def _snapshot(self) -> State:
        return snapshot(self._state())

    def _before_step(self) -> State:
        """What it takes to undo the next step."""
        return self._snapshot()

    def _restore(self, state: State) -> None:
        for name in self._state().keys() - state.keys():
            del vars(self)[name]
        vars(self).update(snapshot(state))

    def _require_finite(self, before: State) -> None:
        own = vars(self)
        for name, was in before.items():
            value = own.get(name)
            if value is not was and not is_finite(value) and is_finite(was):
                raise FloatingPointError(
                    f"{name.lstrip('_')} became infinite or NaN at t = {self.time:.3f} s, so that "
                    "step was undone.\nLook for a division by zero, or try a smaller dt."
                )

    def _check_state(self) -> None:
        """Raise ValueError if a state read from a file does not hang together."""

    def __getstate__(self) -> State:
        return {name: v for name, v in vars(self).items() if name not in self._TRANSIENT}

    def __setstate__(self, state: State) -> None:
        vars(self).update(state, _cache={}, _watchers=weakref.WeakSet(), _busy=False)

    _not_state: ClassVar[frozenset[str]]
    _cache: dict[str, Any]
    _watchers: "weakref.WeakSet[Any]"  # the views that show this model
    _busy: bool  # inside `reset` or `advance`


def _is_settable(cls: type, name: str, value: Any) -> bool:
    """Has the class such an attribute? A value must not hide a method, as `step = 5` would."""
    return hasattr(cls, name) and (callable(value) or not inspect.isfunction(getattr(cls, name)))


def same(a: Any, b: Any) -> bool:
    """Equality that is safe on arrays: they are the same only if they are one object."""
    return a is b or (isinstance(a, (int, float, str, tuple)) and type(a) is type(b) and a == b)


def require_model(model: Any) -> None:
    """Raise unless `model` is an instance of a Model."""
    if isinstance(model, type) and issubclass(model, Model):
        raise TypeError(f"{model.__name__} is a class: make one with {model.__name__}()")
    if not isinstance(model, Model):
        raise TypeError(f"expected a model, such as vn.Rope(), not {brief(model)}")
    if "time" not in vars(model):
        raise TypeError(
            f"{type(model).__name__}.__init__ must call super().__init__(). Or do without it: "
            "declare settings with vn.param, and make the state in reset()."
        )


def picture_of(model: Model) -> Picture:
    """The model's picture, or an error that says what `picture` ought to return."""
    picture = model.picture()
    if not isinstance(picture, Picture):
        raise TypeError(f"picture() must return vn.Picture(..., bounds=...), not {brief(picture)}")
    return picture


declare(Model, Model)
