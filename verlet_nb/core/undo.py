"""Undo a frame that raises, is interrupted, or turns a number into NaN."""

import dataclasses
from collections.abc import Callable
from typing import Any

from . import notices
from .copying import Copier
from .state import Snapshot, cache, equal, restore, state_of, turned_non_finite

LONG = 50  # items: a shorter list is copied in every frame, whatever is done to it


def whole_or_not_at_all(frame: Callable[[Any], None], model: Any) -> None:
    """Run `frame(model)`. If it fails, put the model back as it was."""
    kept = cache(model)
    if "no undo" in kept:
        return frame(model)
    copier, logs = Copier(model, model, {}), kept.get("logs", ())
    if logs:
        logs = kept["logs"] = [log for log in logs if log.catch_up(copier)]
    before = copier.attributes(state_of(model))
    try:
        frame(model)
        seen = {id(log.items): len(log.copy) for log in logs} if logs else {}
        if name := turned_non_finite(model.__dict__, before, seen):
            raise FloatingPointError(
                f"{name.lstrip('_')} became infinite or NaN at t = {before['time']:.3f} s, so that "
                "step was undone.\nLook for a division by zero, or try a smaller dt."
            )
    except BaseException:  # an interrupt too
        kept.pop("logs", None)
        doubtful = [log for log in logs if log.keep_edits(model)]
        restore(model, Snapshot(model, before))
        if doubtful:
            notices.say("A long list was edited, not just added to. Only its length was undone.")
        raise
    for items in copier.lists:
        if len(items) > LONG and len(items) > len(earlier := copier.memo[id(items)]):
            new = Log(items, earlier, frames_left=len(items) // 2)
            if new.only_grew():
                kept.setdefault("logs", []).append(new)


def switch_off(model: Any) -> None:
    """For a copy that is thrown away if it fails: it then steps several times as fast."""
    cache(model)["no undo"] = True


@dataclasses.dataclass
class Log:
    """A long list that was seen only to grow, such as a history of positions.

    Copying it in every frame would make n frames cost n². So one copy is kept and added to.
    """

    items: list[Any]
    copy: list[Any]
    frames_left: int  # until it is copied and compared in full again

    def only_grew(self) -> bool:
        return equal(self.items[: len(self.copy)], self.copy)

    def ends_alike(self) -> bool:
        return equal(self.items[len(self.copy) - 1 : len(self.copy)], self.copy[-1:])

    def keep_edits(self, model: Any) -> bool:
        """An edit in its middle may be of any recent frame, so undo must not lose it."""
        if edited := self.ends_alike() and not self.only_grew():
            self.copy[:] = Copier(model, model, {}).copy(self.items[: len(self.copy)])
        return edited

    def catch_up(self, copier: Copier) -> bool:
        """Copy the new items, and hand the copy to `copier`. False if it may be no log now."""
        count, self.frames_left = len(self.copy), self.frames_left - 1
        if self.frames_left < 0 or not self.ends_alike():
            return False
        self.copy += map(copier.copy, self.items[count:])
        copier.memo[id(self.items)] = self.copy
        return True
