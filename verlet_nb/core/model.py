"""What every simulation is: parameters, a state that steps, measurements and a picture."""

import difflib
import inspect
import string
import sys
import warnings
from collections.abc import Callable, Set
from typing import Any, ClassVar, TypeVar

from . import checks, notices, params, start
from .checks import XY, brief
from .copying import Copier, State, leads_to
from .language import mark, tr
from .params import Parameter, param, same
from .picture import Labels, Picture
from .start import is_students
from .state import (
    BOOKKEEPING,
    IndexedParts,
    Snapshot,
    equal,
    restore,
    snapshot,
    state_of,
    whole_or_not_at_all,
)

M = TypeVar("M", bound="Model")
MAX_FRAMES = 10_000_000
RUN_ON_COPIES = ("reset", "build", "step", "advance", "measure", "wind_now", "merged_radius")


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

    _saved_names: ClassVar[dict[str, str]] = {"time": "time"}  # a name in a file: its attribute
    _not_state: ClassVar[Set[str]] = BOOKKEEPING | {"dt"}
    _declared: ClassVar[Set[str]] = _not_state | {"time"}
    _saved_start = start.Start({}, {})
    _busy = ""  # which of its own methods is running. Any other change is the user's.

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
        vars(self).update(time=0.0, _cache={})
        self.reset()

    # What a subclass writes

    @start.restarting
    def reset(self) -> None:
        """Make the state. The clock goes back to zero by itself."""
        state = (n for n, v in state_of(self).items() if not (isinstance(v, str) or callable(v)))
        if type(self).reset is Model.reset and (name := min({*state} - {"time"}, default="")):
            notices.say(
                tr(
                    "{model} has no reset(), so Reset and sweeps cannot put {name} back at its "
                    "start. Make the state in reset(), not in __init__.",
                    model=type(self).__name__,
                    name=name,
                )
            )

    def advance(self, dt: float) -> None:
        """Move the state on by `dt` seconds. Call `step`, which also keeps the clock."""

    def measure(self) -> dict[str, float]:
        """Numbers worth recording, by name; `units` holds their units."""
        return {}

    def picture(self) -> Picture:
        """What the model looks like now."""
        hint = tr("{model} has no picture() yet", model=type(self).__name__)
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
            whole_or_not_at_all(_frame, self)

    def set(self, **values: Any) -> None:
        """Change several parameters at once. If any value is refused, none changes."""
        new = _checked(self, values)
        new = {name: v for name, v in new.items() if not same(v, getattr(self, name))}
        if not new:
            return
        settings, before = self.settings(), snapshot(self)
        rebuild = any(self.parameters[name].rebuild for name in new)
        try:
            with notices.collected() as heard:
                _change(self, new, rebuild)
        except BaseException:
            put_back(self, settings, before)
            raise
        notices.tell_watchers(self)
        for notice in heard:  # only now, since a warning may be raised as an error
            notices.say(str(notice), type(notice))

    def settings(self) -> dict[str, Any]:
        """The value of every parameter."""
        return {name: getattr(self, name) for name in self.parameters}

    def copy(self: M, **values: Any) -> M:
        """An independent twin at this moment. Any `values` are then `set`, which may restart it."""
        twin, values = twin_of(self, values)
        twin.set(**values)
        return twin

    # Python's own hooks

    def __init_subclass__(cls) -> None:
        params.declare(cls, Model)
        _warn_of_misspelt_methods(cls)
        cls._saved_names = {
            name: path
            for base in reversed(cls.__mro__)
            for name, path in vars(base).get("_saved_names", {}).items()
        }
        cls._not_state = BOOKKEEPING | cls.parameters.keys()
        cls._declared = {*cls._not_state} | {p.partition(".")[0] for p in cls._saved_names.values()}
        wrappers: list[tuple[str, Callable[[Any], Any]]] = [("reset", start.restarting)]
        wrappers += [("release", start.letting_go), ("hover", start.letting_go)]
        wrappers += [("hover", start.looking)]
        if is_students(cls):
            wrappers += [("measure", start.looking), ("picture", start.looking)]
        for name, wrap in wrappers:
            writer = next(base for base in cls.__mro__ if name in vars(base))
            if writer is cls or not issubclass(writer, Model):  # or else it is wrapped already
                setattr(cls, name, wrap(getattr(cls, name)))

    def __repr__(self) -> str:
        shown = (f"{name}={brief(value)}" for name, value in unusual_settings(self).items())
        return f"{type(self).__name__}({', '.join(shown)})"

    def __setattr__(self, name: str, value: Any) -> None:
        own = self.__dict__
        if "time" in own:
            if name not in own or name in self._not_state or isinstance(own[name], IndexedParts):
                is_own = bool(self._busy) or sys._getframe(1).f_locals.get("self") is self
                _check_name(self, name, value, is_own)
            if self._busy == "reset":
                own["_assigned_by_reset"].add(name)
        object.__setattr__(self, name, value)

    def __deepcopy__(self: M, memo: dict[int, Any]) -> M:
        return Model.copy(self)

    def __copy__(self: M) -> M:
        return Model.copy(self)  # a shallow copy would step the original too

    def __getstate__(self) -> State:
        left_out = BOOKKEEPING - {"_saved_start"}
        return {name: value for name, value in vars(self).items() if name not in left_out}

    def __setstate__(self, state: State) -> None:
        vars(self).update(state, _cache={})


params.declare(Model, Model)


def _frame(model: Model) -> None:
    """One frame. Views, recordings, sweeps and films all come here, through `step`."""
    own, now = vars(model), model._saved_start
    time, was_busy = own["time"], model._busy
    if now.begun is None or now.grown:
        own["_saved_start"] = start.settled(model)
    try:
        own["_busy"] = "advance"
        model.advance(own["dt"])
        own["time"] = time + own["dt"]
    finally:
        own["_busy"] = was_busy
    if model._saved_start.sizes and "no undo" not in own["_cache"]:
        start.update(model, sizes=start.sizes(model))


def _change(model: Model, values: State, rebuild: bool) -> None:
    own, is_at_start = vars(model), model._saved_start.begun is None and not model._busy
    if rebuild and not model._busy:  # so that what `changed` does is not taken for the user's doing
        own["_saved_start"] = start.settled(model)
    own.update(values)
    start.update(model, same_settings=False)
    if is_at_start and not rebuild:
        start.follow_settings(model)
    with start.own_work(model, "changed"):
        for name in values:
            model.changed(name)
    if rebuild:
        model.reset()


def _checked(model: Model, values: dict[str, Any]) -> dict[str, Any]:
    for name in values:
        if name not in model.parameters:
            raise TypeError(no_such_parameter(model, name))
    return {name: params.checked(model.parameters[name], value) for name, value in values.items()}


def unusual_settings(model: Model) -> dict[str, Any]:
    """The settings that differ from their defaults."""
    settings = model.settings().items()
    return {name: v for name, v in settings if not equal(v, model.parameters[name].default)}


def put_back(model: Model, settings: State, moment: Snapshot) -> None:
    """Give it the settings and the state that it, or its twin, once had. Nobody is told."""
    vars(model).update(settings)
    restore(model, moment)


def twin_of(model: M, values: Any) -> tuple[M, Any]:
    """A copy of the model, and one of `values`, whose functions then read the model's copy."""
    _refuse_own_name(model)
    twin = object.__new__(type(model))
    state, values = Copier(model, twin, whole=True).copy_with(model.__getstate__(), values)
    twin.__setstate__(state)
    return twin, values


# Slips that would otherwise give a wrong number in silence


def no_such_parameter(model: Model, name: str) -> str:
    advice = checks.suggest(name, model.parameters)
    return f"{type(model).__name__} has no parameter {name!r}. {advice}"


def _check_name(model: Model, name: str, value: Any, is_own: bool) -> None:
    """Before `model.name = value`: is the name taken, or a misspelt parameter?

    The model's own code (`is_own`) may make any other attribute, and gets at most a hint.
    """
    cls, own = type(model), vars(model)
    if name in cls.parameters:
        declarers = (base for base in cls.__mro__ if name in vars(base).get("parameters", ()))
        restarts = cls.parameters[name].rebuild and model._busy in ("reset", "advance")
        if restarts and not all(map(is_students, declarers)):
            why = f"is a parameter that restarts it (to do that, write self.set({name}=...))"
            raise AttributeError(params.clash(cls, name, why))
    elif isinstance(own.get(name), IndexedParts) or name in BOOKKEEPING - {"_cache"}:
        if not isinstance(value, IndexedParts):
            raise AttributeError(params.clash(cls, name, "the toolkit needs"))
    elif not name.startswith("_") and model._busy != "reset":
        close = difflib.get_close_matches(name.lower(), cls.parameters, n=1, cutoff=0.8)
        hides_method = inspect.isfunction(getattr(cls, name, None)) and not callable(value)
        is_slip = not hasattr(cls, name) and (close or not is_students(cls))
        if not is_own and (is_slip or hides_method):
            raise AttributeError(no_such_parameter(model, name))
        if is_slip and close and not _related(name, close[0]):
            words = mark("{model} sets {name!r}, which is not a parameter. Did you mean {near!r}?")
            notices.say(tr(words, model=cls.__name__, name=name, near=close[0]))


def _related(name: str, parameter: str) -> bool:
    """Pairs such as `masses` and `mass`, `angle` and `angle0`, or `x_end` and `y_end`."""
    a, b = (word.rstrip(string.digits) for word in (name, parameter))
    return a in b or b in a or name[1:] == parameter[1:] or name[:-1] == parameter[:-1]


def _warn_of_misspelt_methods(cls: type) -> None:
    """A method called `advanse` would never run, and nothing else would say so."""
    own = [name for name, value in vars(cls).items() if inspect.isfunction(value)]
    written = {name for base in cls.__mro__ if base is not Model for name in vars(base)}
    for name in ("reset", "advance", "measure", "picture"):
        if name not in written and (close := difflib.get_close_matches(name, own, n=1, cutoff=0.8)):
            words = mark("{model} has a method {near!r}, but no {name!r}: is it misspelt?")
            warnings.warn(tr(words, model=cls.__name__, name=name, near=close[0]), stacklevel=3)


def _refuse_own_name(model: Model) -> None:
    """Copies share their class. So a method that says `ball.y` for `self.y` uses the original."""
    for cls in filter(is_students, type(model).__mro__):
        for name in (name for name in RUN_ON_COPIES if inspect.isfunction(vars(cls).get(name))):
            method = inspect.unwrap(vars(cls)[name])
            names = [word for word, value in method.__globals__.items() if value is model]
            if names and leads_to(method, {id(model): model}, inspect.isfunction):
                raise TypeError(
                    f"cannot copy this {cls.__name__}: {name}() uses the name "
                    f"{names[0]!r}, which would still mean the original. Write self in a method, "
                    "and pass self to any other function."
                )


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
