"""A World's books: energy + thermal + energy_removed - work stays as it was at the start.

The solvers add to `thermal` and `work` in each frame, and say what energy they leave: `booked`.
Any difference from that came from an edit between two frames, which is work. After a classic
frame it came from the relaxation, which has no forces to account with.
"""

from .structure import Structure


def balance(s: Structure, energy: float) -> tuple[float, float]:
    """`work` and `energy_removed` (J), now that it has this much energy."""
    gained = 0.0 if s.booked is None else energy - s.booked
    return (s.work, s.energy_removed - gained) if s.relaxed else (s.work + gained, s.energy_removed)


def enter(
    s: Structure, before: float, after: float, work: float, heat: float, removed: float
) -> None:
    """Book a frame of the accurate solver. All are in joules."""
    if before != s.booked:
        s.work, s.energy_removed = balance(s, before)
    s.booked, s.relaxed = after, False
    if work or heat or removed:
        s.work, s.thermal = s.work + work, s.thermal + heat
        s.energy_removed += removed


def enter_relaxed(s: Structure, work: float, heat: float) -> None:
    """Book a frame of the classic solver."""
    s.booked, s.relaxed = (s.booked or 0.0) + work - heat, True
    s.work, s.thermal = s.work + work, s.thermal + heat
