"""What every simulation is: parameters, a state that steps, measurements and a picture."""

import copy
import functools
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from . import checks, notices, params, slips, undo
from .checks import XY, brief
from .copying import Copier, State, unshare_parameters
from .declaring import declare
from .params import Parameter, param, same
from .picture import Labels, Picture
from .state import BOOKKEEPING, Snapshot, equal, replace_state, restore, snapshot, state_of

M = TypeVar("M", bound="Model")
MAX_FRAMES = 10_000_000


class Model:
    """Subclass this: declare parameters with `param`, and write four methods.

    `reset` makes the state, `advance` moves it on, `measure` reports on it and `picture`
    describes it. Views, recordings, sweeps, exports and saved files then work by themselves.

    >>> class Cart(vn.Model):
    ...     speed: float = vn.param(2, 0, 10, unit="m/s")
    ...     def reset(self):
    ...         self.x = 0.0
    ...     def advance(self, dt):
    ...         self.x += self.speed * dt
    >>> cart = Cart(speed=3)
    >>> cart.step(60)
    >>> round(cart.x, 6)
    3.0
    """

    time: float  # s since the last reset

    parameters: ClassVar[dict[str, Parameter]] = {}  # filled in from the `param` declarations
    units: ClassVar[dict[str, str]] = {}  # of the measurements; adds to those of the base class
    controls: ClassVar[tuple[str, ...]] = ()  # the parameters that a view shows first
    presets: ClassVar[dict[str, dict[str, Any]]] = {}  # a button each, setting parameters
    tools: ClassVar[tuple[str, ...]] = ("grab",)  # and "cut", "pin"; the first is chosen

    dt: float = param(1 / 60, unit="s", valid=(1e-6, 10), help="The length of one frame")

    _students_: ClassVar[list[type]]  # those of its classes that are not built in
    _busy = False  # is its `reset`, `advance` or `changed` running?

    def __init__(self, *unnamed: Any, **values: Any) -> None:
        if unnamed:
            example = (*self.controls, *reversed(self.parameters))[0]
            raise TypeError(
                f"{type(self).__name__} takes its parameters by name, such as {example}=..., "
                f"not {brief(unnamed[0])} alone"
            )
        vars(self).update({name: params.default(spec) for name, spec in self.parameters.items()})
        vars(self).update(_checked(self, values))
        self.__post_init__()

    def __post_init__(self) -> None:
        """The rest of `__init__`; the one that @dataclass writes calls it too."""
        vars(self).update(time=0.0, _cache={}, _busy=True)
        self.reset()
        self._busy = False

    # What a subclass writes

    def reset(self) -> None:
        """Put the state at its start. The clock goes back to zero by itself."""
        # When busy, this is a subclass's own `reset` calling super().
        if not self._busy and (names := slips.unreset(self)):
            notices.say(
                f"{type(self).__name__} has no reset(), so Reset and sweeps cannot put "
                f"{min(names)} back at its start. Make the state in reset(), not in __init__."
            )
        self.time = 0.0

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
        for _ in range(frames):
            undo.whole_or_not_at_all(_frame, self)

    def set(self, **values: Any) -> None:
        """Change several parameters at once. If any value is refused, none changes."""
        new = _checked(self, values)
        new = {name: v for name, v in new.items() if not same(v, getattr(self, name))}
        if not new:
            return
        rebuild = any(self.parameters[name].rebuild for name in new)
        settings, before, was_busy = self.settings(), snapshot(self), self._busy
        try:
            vars(self).update(new, _busy=True)
            for name in new:
                self.changed(name)
            if rebuild:
                self.reset()
        except BaseException:
            put_back(self, settings, before)
            raise
        finally:
            self._busy = was_busy
        notices.tell_watchers(self, restarted=rebuild)

    def settings(self) -> dict[str, Any]:
        """The value of every parameter."""
        return {name: getattr(self, name) for name in self.parameters}

    def copy(self: M, **values: Any) -> M:
        """An independent twin at this moment. Any `values` are then `set`, which may restart it."""
        twin = copy.deepcopy(self)
        if values:
            twin.set(**values)
        return twin

    # Hooks for the built-in models. Their odd names keep them out of a student's way.

    _saved_: ClassVar[dict[str, str]] = {"time": "time"}  # a name in a file: its attribute

    def _advance_(self, dt: float) -> None:
        """Call `advance`, with any bookkeeping that a subclass's must not skip."""
        self.advance(dt)

    def _restart_(self, reset: Callable[[], None]) -> None:
        """Call `reset`, and then put back what was added from outside."""
        reset()

    def _check_(self) -> None:
        """Raise ValueError if the state, which may have come from a file, is inconsistent."""

    def _check_savable_(self) -> None:
        """Raise ValueError if it holds something that a file would lose."""

    def _caveat_(self) -> str:
        """Words to say that its last frame was less true than is promised; or none."""
        return ""

    def _has_additions_(self) -> bool:
        """Has it parts from outside, which its parameters alone would not make again?"""
        return False

    # Python's own hooks

    def __init_subclass__(cls) -> None:
        declare(cls, Model)
        writer = next(base for base in cls.__mro__ if "reset" in vars(base))
        if writer is cls or not issubclass(writer, Model):  # or else it is wrapped already
            cls.reset = _from_time_zero(cls.reset)  # type: ignore[method-assign]

    def __repr__(self) -> str:
        shown = (f"{name}={brief(value)}" for name, value in unusual_settings(self).items())
        return f"{type(self).__name__}({', '.join(shown)})"

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.__dict__ and "time" in self.__dict__:
            slips.check_new_attribute(self, name, value, self._busy)
        object.__setattr__(self, name, value)

    def __deepcopy__(self: M, memo: dict[int, Any]) -> M:
        slips.refuse_own_name(self)
        twin = object.__new__(type(self))
        twin.__setstate__(Copier(self, twin, memo, whole=True).attributes(self.__getstate__()))
        return twin

    def __copy__(self: M) -> M:
        return self.copy()  # a shallow copy would step the original too

    def __getstate__(self) -> State:
        left_out = BOOKKEEPING if self.time else BOOKKEEPING - {"_origin_"}  # which sweeps read
        return {name: value for name, value in vars(self).items() if name not in left_out}

    def __setstate__(self, state: State) -> None:
        vars(self).update(state, _cache={}, _busy=False)


declare(Model, Model)


def _frame(model: Model) -> None:
    """One frame. Views, recordings, sweeps and films all come here, through `step`."""
    own = vars(model)
    time, was_busy = own["time"], own["_busy"]
    try:
        own["_busy"] = True
        model._advance_(own["dt"])
        own["time"] = time + own["dt"]
    finally:
        own["_busy"] = was_busy


def _from_time_zero(reset: Callable[..., None]) -> Callable[..., None]:
    """Make a subclass's `reset` zero the clock, so that a student's need not call super()."""

    @functools.wraps(reset)
    def restart(model: Model) -> None:
        own = vars(model)
        if own.get("_resetting_"):  # called through super()
            return reset(model)
        before, was_busy = state_of(model), model._busy
        try:
            own.update(time=0.0, _busy=True, _resetting_=True)
            model._restart_(lambda: reset(model))
            unshare_parameters(model)
            own["_origin_"] = model.settings(), snapshot(model).state
        except BaseException:
            replace_state(model, before)
            raise
        finally:
            own.update(_busy=was_busy, _resetting_=False)

    return restart


def _checked(model: Model, values: dict[str, Any]) -> dict[str, Any]:
    for name in values:
        if name not in model.parameters:
            raise TypeError(slips.no_such_parameter(model, name))
    return {name: params.checked(model.parameters[name], value) for name, value in values.items()}


# What the rest of the toolkit asks of a model. As methods, they could clash with a student's.


def is_busy(model: Model) -> bool:
    """Is the model's own `reset`, `advance` or `changed` running? Any other caller is outside."""
    return model._busy


def unusual_settings(model: Model) -> dict[str, Any]:
    """The settings that differ from their defaults."""
    settings = model.settings().items()
    return {name: v for name, v in settings if not equal(v, model.parameters[name].default)}


def origin(model: Model) -> tuple[State, State]:
    """Its settings and its state just after the last reset. Both are empty if it was loaded."""
    return vars(model).get("_origin_", ({}, {}))


def put_back(model: Model, settings: State, moment: Snapshot) -> None:
    """Give it the settings and the state that it, or its twin, once had. Nobody is told."""
    vars(model).update(settings)
    restore(model, moment)


def forget_origin(model: Model) -> None:
    vars(model).pop("_origin_", None)


def saved_names(cls: type[Model]) -> dict[str, str]:
    """The state that a class and its bases declare: each name in a file, and its attribute."""
    declared = (vars(base).get("_saved_", {}) for base in reversed(cls.__mro__))
    return {name: attribute for names in declared for name, attribute in names.items()}


def require_consistent(model: Model) -> None:
    """Raise ValueError if a built-in model's state is inconsistent."""
    model._check_()


def require_savable(model: Model) -> None:
    model._check_savable_()


def caveat(model: Model) -> str:
    return model._caveat_()


def has_additions(model: Model) -> bool:
    return model._has_additions_()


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
