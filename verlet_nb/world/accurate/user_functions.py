"""The Python end of the loop's calls to the user's forces, potentials and paths."""

import math

import numpy as np

from ...core import jit
from ...core.checks import Array
from .. import forces, paths, potentials
from .. import tolerances as tol
from ..frame import Frame
from ..kinds import attachments, rigids
from ..parts import Applied
from ..structure import Structure
from ..tables import table
from . import workspace as w
from .stepsize import most_substeps

MEDDLING = "an added force or a drive cannot {}: do that in advance()"


class UserFunctions:
    """Has the arrays that the loop shares with Python, for one plan and one number of steps."""

    def __init__(self, s: Structure, frame: Frame) -> None:
        self.s, self.frame, self.revision, self.forces = s, frame, s.revision, s.forces
        self.drives, self.callback = s.active_drives(), jit.Callback(self.answer)
        n, count, progress = len(s.points) * bool(s.forces), len(s.forces), _progress(s)
        self.asked, self.works = np.zeros((2 + count, len(progress), 2)), np.zeros((count, 2))
        self.x, self.v, *answers = self.asked[:, :n]
        self.answers = [pair for pair in zip(s.forces, answers) if not pair[0].is_torque]
        self.torques = [pair for pair in zip(s.forces, self.asked[2:]) if pair[0].is_torque]
        self.points, turned = progress["point"], progress[n:][["point", "arm"]].tolist()
        self.arms = {point: (row, arm) for row, (point, arm) in enumerate(turned, n)}
        self.backup = np.zeros(4 * n + 2 * len(s.links) + 2 * n + s.wraps.size)
        self.start = self.backup[: 4 * n].reshape(2, n, 2)  # positions and velocities
        rows = max(most_substeps(frame.steps, len(s.points)), 2 * tol.LEAST_PATH_STEPS) + 1
        self.paths = np.zeros((rows * bool(s.driven), 2 * len(s.driven)))
        self.tables = (
            np.zeros((len(progress), 2)), self.asked.reshape(-1, 2), self.works, self.backup,
            self.paths, progress,
        )  # fmt: skip
        self.samples = np.zeros(((frame.steps + 2) * count * len(progress), 2))
        self.has_checked = False  # that the potentials match their forces
        self.joules: list[list[float]] = []  # see `count_frame`

    def serves(self, s: Structure, frame: Frame) -> bool:
        self.s, was, self.frame = s, self.frame, frame
        return self.revision is s.revision and self.forces is s.forces and was.steps == frame.steps

    def answer(self, task: int, time: float, count: int) -> None:
        if task == w.ASK_FORCES:
            x, v = self.x, self.v
            for force, answer in self.answers:
                answer[...] = forces.unchecked_newtons(force, x, v, time)
            for torque, answer in self.torques:
                self.ask_torque(torque, answer, time)
        elif task == w.ASK_PATHS:
            paths.sample(self.drives, time, self.frame.dt, count, self.paths.data)
        elif task == w.ASK_NEXT_PLACES:
            paths.sample(self.drives, time, count * tol.PATH_MOMENT, count, self.paths.data)
        elif task == w.COUNT_FRAME:
            self.count_frame(time)
        else:
            self.refuse(task, time, count)
        if self.s.revision is not self.revision:
            raise RuntimeError(MEDDLING.format("add, pin or cut parts"))

    def ask_torque(self, torque: Applied, answer: Array, time: float) -> None:
        """Each of its parts is like a point on a line: see Progress."""
        ends = [(*self.arms[part], sign) for part, sign in torque.ends()]
        angle, spin = (
            sum(sign * self.asked.item(which, row, 0) / arm for row, arm, sign in ends)
            for which in range(2)
        )
        value = forces.newton_metres(torque, math.degrees(angle), math.degrees(spin), time)
        for row, arm, sign in ends:
            answer[row, 0] = sign * value / arm

    def count_frame(self, time: float) -> None:
        """Note what to add to the loop's energy before and after the frame, its work and its heat.

        The loop counted all that the forces did as work.
        """
        first = last = work = dragged = 0.0
        for force, (done, most) in zip(self.forces, self.works.tolist()):
            if force.potential:
                before, after, by_pins = potentials.changes(force, self.start[0], self.x, self.s)
                first, last, work = first + before, last + after, work + by_pins - done
                if not (self.has_checked and potentials.explains(done, most, before, after)):
                    x, v = self.start
                    potentials.require_matching(force, x, v, self.s, time, self.frame.dt)
            elif force.dissipative:
                dragged += done
        heat, self.has_checked = max(-dragged, 0.0), True  # if they give energy, that is work
        self.joules.append([first, last, work + heat, heat])

    def refuse(self, task: int, time: float, sample: int) -> None:
        which, row = divmod(sample, len(self.points))
        force, answer, point = self.forces[which], self.asked[2 + which], self.points[row]
        if task == w.REFUSE_STRONG:
            raise forces.too_strong(force, answer, point, time)
        raise FloatingPointError(
            f"the force {force.name!r} on point {point} changes too fast to be followed at "
            f"t = {time:.3f} s, even in very short substeps, so that frame was undone. "
            "Use a smaller dt, a weaker or smoother force, or a heavier point."
        )

    def arrays(self) -> tuple[Array, ...]:
        """Those of a Workspace, from `added_forces` on."""
        self.joules = []
        return *self.tables, self.samples


def _progress(s: Structure) -> Array:
    if not s.forces:
        return table(w.Progress, 0)
    n, turned = len(s.points), s.turned_by_functions()
    rows = table(w.Progress, n + len(turned), point=[*range(n), *turned])
    rows["mass"][:n], rows["pinned"][:n] = attachments.felt_masses(s), s.pinned
    if turned:
        masses, inertias = (each[turned] for each in rigids.masses_and_inertias(s))
        rows["mass"][n:], rows["arm"][n:] = masses, np.sqrt(inertias / masses)
    return rows


NO_FUNCTIONS = (
    *np.zeros((3, 0, 2)), np.zeros(0), np.zeros((0, 2)), table(w.Progress, 0), np.zeros((0, 2)),
)  # fmt: skip
