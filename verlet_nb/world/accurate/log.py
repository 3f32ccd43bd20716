"""Many frames in one call: a row of numbers for each, which Python measures afterwards."""

from ...core.jit import helper
from .survey import survey_of
from .workspace import Workspace

# The first column of each part of a row. Python says which frames are WANTED. Every frame gets its
# TOTALS. One that is wanted also gets its SURVEY, and its MOTION: positions, velocities, turns and
# spins. Last comes room for the tensions that the next frame is to begin from.
WANTED, TOTALS, SURVEY, MOTION = 0, 1, 8, 19
EACH_POINT = 6  # columns of motion


@helper
def log_totals(work: Workspace, k: int) -> None:
    """Also set the tensions aside, since a measurement solves for others."""
    totals, log = work.totals, work.log
    log[k, TOTALS], log[k, TOTALS + 1] = float(totals.substeps), float(totals.inaccurate)
    log[k, TOTALS + 2] = float(totals.hits)
    log[k, SURVEY - 4], log[k, SURVEY - 3] = totals.energy_before, totals.energy_after
    log[k, SURVEY - 2], log[k, SURVEY - 1] = totals.work, totals.heat
    for link in range(len(work.tensions)):
        log[k, MOTION + EACH_POINT * len(work.positions) + link] = work.tensions[link]


@helper
def log_motion(work: Workspace, k: int) -> None:
    """Also put back the tensions that were set aside."""
    x, v, log, n = work.positions, work.velocities, work.log, len(work.positions)
    found = survey_of(
        work.points, work.joints, x, v, work.spins, work.lengths, work.tensions, work.frame.gravity
    )
    for column in range(len(found)):
        log[k, SURVEY + column] = found[column]
    for i in range(n):
        for axis in range(2):
            log[k, MOTION + 2 * i + axis] = x[i, axis]
            log[k, MOTION + 2 * (n + i) + axis] = v[i, axis]
        log[k, MOTION + 2 * (2 * n + i)] = work.turns[i]
        log[k, MOTION + 2 * (2 * n + i) + 1] = work.spins[i]
    for link in range(len(work.tensions)):
        work.tensions[link] = log[k, MOTION + EACH_POINT * n + link]
