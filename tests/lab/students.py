"""Classes as a student would write them. Saved files in tests/data hold these: do not edit them."""

import numpy as np

import verlet_nb as vn


class Wave(vn.World):
    count: int = vn.param(3, 2, 15, rebuild=True)

    def build(self):
        self.bobs = []
        for i in range(self.count):
            top = self.point((4, 4.6))
            self.bobs.append(self.point((5, 1.5 + 0.3 * i)))
            self.link(top, self.bobs[-1])
            self.pin(top)


class Kicked(vn.Rope):
    """It uses names that the toolkit might want for itself, in a World or in a file."""

    work: float = vn.param(0.05, 0, 1)

    def build(self):
        super().build()
        self.hand, self.trail, self.points, self.structure = "left", [], 0, "rope"
        self._structure, self._solver, self._start, self._frame = 1, 2, 3, 4

    def advance(self, dt):
        self.velocities[-1, 0] += self.work
        self.trail.append(self.time)
        super().advance(dt)


class Fountain(vn.World):
    def build(self):
        self.point((4, 1))

    def advance(self, dt):
        if len(self.positions) < 1 + 20 * self.time:
            self.point((4, 1), velocity=(self.time, 5))
        super().advance(dt)


class Walk(vn.Model):
    """No World, though its attributes have the names of a World's in version 1."""

    seed: int = vn.param(3, rebuild=True)

    def reset(self):
        self._random, self._positions = np.random.default_rng(self.seed), np.zeros((2, 2))

    def advance(self, dt):
        self._positions += self._random.normal(size=(2, 2))

    def measure(self):
        return {"x": self._positions[0, 0]}


class Drizzle(vn.Rain):
    def reset(self):
        super().reset()
        self.merges = 0

    def merged_radius(self, r1, r2):
        self.merges = getattr(self, "merges", 0) + 1
        return max(r1, r2)
