"""Classes that the files of format version 2 in tests/data hold: do not edit them."""

import numpy as np

import verlet_nb as vn


class Shaken(vn.World):
    """A force and a drive that read its parameters."""

    water: float = vn.param(0.4, 0, 2)
    swing: float = vn.param(0.2, 0, 1)

    def build(self):
        top, bob = self.point((4, 4)), self.point((4.5, 3))
        self.link(top, bob)
        self.drive(top, lambda t: (4 + self.swing * np.sin(5 * t), 4))
        self.add_force(lambda x, v, t: -self.water * v, name="water", dissipative=True)


class Charged(vn.World):
    """It keeps notes of its own on the points that a click adds."""

    def build(self):
        self.charges, self.balls, self.times = np.ones(1), [], []
        self.point((4, 1))

    def advance(self, dt):
        self.velocities[:, 0] += self.charges * dt
        self.times.append(self.time)
        super().advance(dt)

    def grab(self, position):
        self.charges = np.append(self.charges, -1)
        self.balls.append(self.point(position))

    def measure(self):
        return {"balls": sum(self.balls), "times": len(self.times)} | super().measure()


class Tossed(vn.Model):
    height: float = vn.param(2, 0, 5)

    def reset(self):
        self.y, self.v = self.height, 0.0

    def advance(self, dt):
        self.y, self.v = self.y + self.v * dt, self.v - 9.81 * dt

    def measure(self):
        return {"y": self.y, "v": self.v}


class Sliced(vn.Model):
    """It moves by one name, and measures by another."""

    def reset(self):
        self.state = np.arange(12.0).reshape(3, 4)
        self.column, self.rows = self.state[::-1, 1], self.state[1:]
        self.balls = [{"x": 0.0}, {"x": 1.0}]
        self.player = self.balls[1]

    def advance(self, dt):
        self.rows += dt
        self.balls[1]["x"] += dt

    def measure(self):
        return {"column": self.column[0], "state": self.state[2, 3], "player": self.player["x"]}


class Winched(vn.World):
    """It holds a slice of one of World's own arrays."""

    def build(self):
        self.pin(self.line([(4, 4), (5, 4), (6, 4)]).points[0])
        self.first = self.lengths[:1]

    def advance(self, dt):
        self.first += 0.2 * dt
        super().advance(dt)


class Spinner(vn.Pendulum):
    """It has its own uses for names that World and Pendulum have too."""

    def reset(self):
        super().reset()
        self.forces, self.drive = [], 2.0

    def advance(self, dt):
        self.forces.append(self.drive * self.time)
        super().advance(dt)

    def measure(self):
        return super().measure() | {"pushes": sum(self.forces)}


class Geared(vn.Spring):
    """Its `velocity` is a constant of its own."""

    velocity = 3

    def measure(self):
        return super().measure() | {"gear": self.velocity}


class Tachometer(vn.Pendulum):
    """Its `angular_velocity` is an attribute of its own, which it assigns in each frame."""

    def advance(self, dt):
        super().advance(dt)
        self.angular_velocity = super().measure()["angular_velocity"]
