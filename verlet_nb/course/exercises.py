"""For each exercise: inputs to try, the right result, and the usual mistakes with their hints."""

from collections.abc import Callable
from math import cos, pi, radians, sin, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.linalg import norm

from ..core.checks import Array


class Key(NamedTuple):
    """How one exercise is judged."""

    cases: list[tuple[Any, ...]]
    right: Callable[..., Any]
    mistakes: list[tuple[Callable[..., Any], str]]
    tolerance: float = 2e-3  # loose enough for 3.14 as π, and far tighter than any wrong formula


def xy(x: float, y: float) -> Array:
    return np.array([x, y], float)


def _shared(p: Array, q: Array, length: float, of_p: float, of_q: float) -> tuple[Array, Array]:
    """Two points that have each moved a share of the excess length towards the other."""
    excess = (q - p) * (1 - length / norm(q - p))
    return p + of_p * excess, q - of_q * excess


def _together(m1: float, u1: float, m2: float, u2: float) -> float:
    """The velocity of the centre of mass."""
    return (m1 * u1 + m2 * u2) / (m1 + m2)


def _follow(leader: Array, old: Array, length: float) -> Array:
    """Not `simple.follow`, which a student may have replaced."""
    return leader + (old - leader) * length / norm(old - leader)


def _outwards(x: Array, root: Array, length: float, rule: Callable[..., Array]) -> Array:
    """A chain from `root`, in which rule(the point before, old, length) places each point."""
    new = [root]
    for old in x[1:]:
        new.append(rule(new[-1], old, length))
    return np.array(new)


CHAINS = [
    (np.array([xy(1, 0), xy(2, 1), xy(2, 3)]), xy(0, 0), 1.5),
    (np.array([xy(4, 3), xy(4, 2), xy(5, 2), xy(6, 3)]), xy(4, 4), 0.8),
]
LINKS = [(xy(0, 0), xy(3, 4), 4), (xy(1, 2), xy(1.5, 2), 1.5), (xy(2, 1), xy(-1, 3), 0.7)]
DT_SQUARED = "The acceleration is multiplied by dt squared, not by dt: check the units."
NEEDS_G = "That is in kilograms. A weight is the mass times g."

# fmt: off
EXERCISES = {
    # Start here
    "rope_length": Key([(20, 0.16), (5, 0.3), (139, 0.02)],
        lambda segments, segment_length: segments * segment_length, [
        (lambda n, length: n + length, "Multiply: each segment adds its length."),
        (lambda n, length: (n + 1) * length, "That counts the points. There is one link fewer."),
    ]),
    "slowdown": Key([(1.62,), (3.71,), (24.8,)], lambda gravity: sqrt(9.81 / gravity), [
        (lambda g: 9.81 / g, "Too large: the time depends on the square root of the ratio."),
        (lambda g: sqrt(g / 9.81), "Invert the fraction: weaker gravity gives a longer swing."),
        (lambda g: sqrt(10 / g), "Nearly: use 9.81 for the gravity on Earth."),
    ]),
    # Verlet integration
    "verlet_step": Key(
        [(1.0, 0.8, -9.81, 0.1), (-2.0, -1.5, 3.0, 0.5), (xy(1, 2), xy(0.9, 2), xy(0, -10), 0.2)],
        lambda x, previous, a, dt: 2 * x - previous + a * dt**2, [
        (lambda x, p, a, dt: 2 * x - p + a * dt, DT_SQUARED),
        (lambda x, p, a, dt: 2 * x - p - a * dt**2, "Wrong sign: a has its own sign, so add it."),
        (lambda x, p, a, dt: 2 * x - p + a * dt**2 / 2, "There is no ½ here: two halves add up."),
        (lambda x, p, a, dt: x + a * dt**2, "Inertia is missing: add the last move, x - previous."),
        (lambda x, p, a, dt: p + a * dt**2, "Wrong sign: the last move is x - previous."),
        (lambda x, p, a, dt: x - p + a * dt**2, "That is only the move. Add it to x."),
    ]),
    "step_back": Key(
        [(0.0, 0.0, -9.81, 0.1), (2.0, 3.0, -1.62, 0.5), (-1.0, -4.0, 2.0, 0.2)],
        lambda x, v, a, dt: x - v * dt + a * dt**2 / 2, [
        (lambda x, v, a, dt: x - v * dt, "The term for the acceleration, ½·a·dt², is missing."),
        (lambda x, v, a, dt: x + v * dt + a * dt**2 / 2, "That goes forwards. Replace dt by -dt."),
        (lambda x, v, a, dt: x - v * dt - a * dt**2 / 2, "Wrong sign: (-dt)² is positive."),
        (lambda x, v, a, dt: x - v * dt + a * dt**2, "This time the ½ is needed: ½·a·dt²."),
        (lambda x, v, a, dt: x - v * dt + a * dt / 2, DT_SQUARED),
    ]),
    "velocity": Key(
        [(1.0, 1.4, 0.1), (3.0, -1.0, 0.5), (0.2, 0.3, 0.01)],
        lambda before, after, dt: (after - before) / (2 * dt), [
        (lambda b, a, dt: (a - b) / dt, "The positions are two time steps apart: divide by 2·dt."),
        (lambda b, a, dt: a - b / (2 * dt), "Brackets: divide the whole of (after - before)."),
        (lambda b, a, dt: (b - a) / (2 * dt), "Wrong sign: calculate after - before."),
        (lambda b, a, dt: (a - b) / 2 * dt, "Brackets: / 2 * dt multiplies by dt. Use / (2 * dt)."),
    ]),
    # Constraints
    "strain": Key(LINKS, lambda p, q, length: norm(q - p) / length - 1, [
        (lambda p, q, n: norm(q - p) - n, "That is in metres. Divide by the rest length."),
        (lambda p, q, n: norm(q - p) / n, "A link at rest should give 0, not 1."),
        (lambda p, q, n: 1 - norm(q - p) / n, "Wrong sign: a stretched link has positive strain."),
        (lambda p, q, n: 1 - n / norm(q - p), "Divide by the rest length, not by the distance."),
    ]),
    "relax": Key(LINKS, lambda p, q, length: _shared(p, q, length, 0.5, 0.5), [
        (lambda p, q, n: _shared(p, q, n, 1, 1), "Too far: each end makes half of the move."),
        (lambda p, q, n: _shared(p, q, n, -0.5, -0.5), "Wrong sign: a long link pulls inwards."),
        (lambda p, q, n: _shared(p, q, n, 0.5, -0.5), "The two ends need opposite signs."),
        (lambda p, q, n: _shared(p, q, n, 0, 1), "Only q moves. Share the move between both."),
        (lambda p, q, n: _shared(p, q, n, norm(q - p) / 2, norm(q - p) / 2),
            "Divide q - p by the distance, so that the direction has length 1."),
    ]),
    "share": Key([(1, 1), (1, 3), (50, 2)], lambda mine, other: other / (mine + other), [
        (lambda m, o: m / (m + o), "Swap the masses: the heavier point moves less."),
        (lambda m, o: o / m, "The two fractions must add up to 1: divide by the total mass."),
    ]),
    # The pendulum lab
    "period": Key(
        [(1, 9.81), (2.5, 1.62), (0.3, 24.8)], lambda length, g: 2 * pi * sqrt(length / g), [
        (lambda n, g: 2 * pi * sqrt(g / n), "Invert the fraction: a longer pendulum is slower."),
        (lambda n, g: 2 * pi * n / g, "The square root is missing: check the units."),
        (lambda n, g: sqrt(n / g), "The factor 2π is missing."),
        (lambda n, g: pi * sqrt(n / g), "That is one way only. A period is there and back."),
    ]),
    "g_from_slope": Key([(4.02,), (24.4,), (1.6,)], lambda slope: 4 * pi**2 / slope, [
        (lambda s: s / (4 * pi**2), "Invert the fraction: a steeper line means weaker gravity."),
        (lambda s: 2 * pi / s, "Squaring T squares the 2π as well."),
        (lambda s: 2 * pi**2 / s, "Squaring 2π gives 4π², not 2π²."),
        (lambda s: 4 * pi**2 / s**2, "The slope is already that of T², so do not square it."),
    ]),
    # The joint chain
    "follow": Key(LINKS, _follow, [
        (lambda a, b, n: a - (b - a) * n / norm(b - a),
            "Wrong sign: the point jumps in front of its leader. Go from leader towards old."),
        (lambda a, b, n: a + (b - a) * n, "Divide by the distance, so the direction has length 1."),
        (lambda a, b, n: (b - a) * n / norm(b - a), "That is only the offset. Add it to leader."),
        (lambda a, b, n: b + (a - b) * n / norm(b - a), "Measure from the leader, not from old."),
    ]),
    "second_pass": Key(
        CHAINS, lambda x, root, length: _outwards(x, root, length, _follow), [
        (lambda x, root, n: _outwards(x, root, n, lambda a, b, n: _follow(root, b, n)),
            "The root leads only the first point. The leader of x[i] is x[i - 1]."),
        (lambda x, root, n: _outwards(x, root, n, lambda a, b, n: _follow(b, a, n)),
            "Swap the two points: follow takes the leader first, and that is x[i - 1]."),
    ]),
    "clamp": Key(
        [(10, 30), (50, 30), (-50, 30), (-5, 20)], lambda bend, most: max(-most, min(bend, most)), [
        (lambda b, m: min(b, m), "A joint bends both ways: negative bends need a limit too."),
        (lambda b, m: min(abs(b), m), "Keep the sign: a negative bend must stay negative."),
        (lambda b, m: b if abs(b) <= m else m, "A bend below -most should give -most."),
    ]),
    # Cut the Rope
    "swing_speed": Key(
        [(1, 5), (0.4, 9.81), (2.5, 1.62)], lambda drop, g: sqrt(2 * g * drop), [
        (lambda h, g: 2 * g * h, "That is the speed squared. Take its square root."),
        (lambda h, g: sqrt(g * h), "The kinetic energy is ½mv², so a factor of 2 is missing."),
        (lambda h, g: sqrt(2 * h / g), "That is the time of a fall, not its speed."),
    ]),
    "flight": Key(
        [(1, 2, 3, 0.5, 5, 0.4), (4, 3, -2, 1, 9.81, 1.5), (0, 1, 0.5, -1, 1.62, 2)],
        lambda x, y, vx, vy, g, t: (x + vx * t, y + vy * t - g * t * t / 2), [
        (lambda x, y, u, v, g, t: (x + u * t, y + v * t + g * t * t / 2),
            "Wrong sign: y is up and g is positive, so subtract the fall."),
        (lambda x, y, u, v, g, t: (x + u * t, y + v * t - g * t * t), "The fall is ½·g·t²."),
        (lambda x, y, u, v, g, t: (x + u * t, y + v * t - g * t / 2), "The fall needs t squared."),
        (lambda x, y, u, v, g, t: (x + u * t, y - g * t * t / 2), "The term vy·t is missing."),
    ]),
    # Raindrops
    "merged_radius": Key(
        [(1.0, 1.0), (0.002, 0.001), (3.0, 4.0)], lambda r1, r2: (r1**3 + r2**3) ** (1 / 3), [
        (lambda r, s: r + s, "Add the volumes, which are proportional to r³, not the radii."),
        (lambda r, s: sqrt(r**2 + s**2), "That adds areas. A volume is proportional to r³."),
        (lambda r, s: (r**3 + s**3) ** 0.333, "Nearly: write ** (1 / 3) for the cube root."),
        (lambda r, s: r**3 + s**3, "That is the new r³. Take its cube root."),
        (lambda r, s: (r**3 + s**3) / 3, "Brackets: ** 1 / 3 divides by 3. Write ** (1 / 3)."),
    ]),
    "merged_speed": Key(
        [(1, 0.2, 1, 0), (2, 0.3, 1, 0.1), (1, 0.5, 3, 0)],
        lambda r1, v1, r2, v2: (r1**3 * v1 + r2**3 * v2) / (r1**3 + r2**3), [
        (lambda r, u, s, v: (u + v) / 2, "The masses differ: use conservation of momentum."),
        (lambda r, u, s, v: (r * u + s * v) / (r + s), "The mass is proportional to r³."),
        (lambda r, u, s, v: u + v, "Add the momenta, not the speeds."),
        (lambda r, u, s, v: r**3 * u + s**3 * v, "That is the momentum. Divide by the total mass."),
    ]),
    "pair_count": Key([(2,), (5,), (40,)], lambda n: n * (n - 1) / 2, [
        (lambda n: n * (n - 1), "That counts each pair twice, as A with B and as B with A."),
        (lambda n: n * n, "A drop is not tested against itself, and each pair only once."),
        (lambda n: n * n / 2, "A drop is not tested against itself: it has n - 1 others."),
    ]),
    # Build your own model
    "rebound": Key(
        [(-0.1, -3.0, 0.8), (1.0, -2.0, 0.8), (-0.05, 2.0, 0.5), (0.5, 1.0, 0.3), (-0.2, -1.0, 1)],
        lambda y, v, keep: -keep * v if y < 0 and v < 0 else v, [
        (lambda y, v, k: -k * v if y < 0 else v,
            "That also reverses a ball that is already rising. Test v < 0 too."),
        (lambda y, v, k: k * v if y < 0 and v < 0 else v, "Wrong sign: reverse the velocity."),
        (lambda y, v, k: -v if y < 0 and v < 0 else v, "Multiply by the fraction `keep`."),
        (lambda y, v, k: -k * v, "The ball bounces in the air. Bounce only when y < 0."),
    ]),
    "air_drag": Key([(2.0, 0.1), (-3.0, 0.1), (-10.0, 0.5)], lambda v, c: -c * v * abs(v), [
        (lambda v, c: -c * v * v, "v² has no sign, so a falling ball speeds up. Use v·abs(v)."),
        (lambda v, c: c * v * v, "v² has no sign, so a rising ball speeds up. Use v·abs(v)."),
        (lambda v, c: c * v * abs(v), "Wrong sign: drag acts against the motion."),
        (lambda v, c: -c * v, "This drag is proportional to the square of the speed."),
    ]),
    # Forces, driving and resonance
    "slope_acceleration": Key(
        [(30, 0.2, 9.81), (50, 0.6, 1.62), (10, 0.1, 3.71)],
        lambda angle, mu, g: g * (sin(radians(angle)) - mu * cos(radians(angle))), [
        (lambda a, mu, g: g * (sin(a) - mu * cos(a)), "The angle is in degrees: use np.radians."),
        (lambda a, mu, g: g * (sin(radians(a)) + mu * cos(radians(a))),
            "Wrong sign: friction acts against the motion."),
        (lambda a, mu, g: g * (cos(radians(a)) - mu * sin(radians(a))),
            "Swap sine and cosine: on level ground, nothing pulls the block along."),
        (lambda a, mu, g: g * sin(radians(a)) - mu * cos(radians(a)),
            "The slope pushes with a normal force of size mg cos θ, so friction needs g too."),
    ]),
    "spring_force": Key(
        [(0.5, 2.0, 20, 0.3), (-1.0, 3.0, 4, 2), (xy(1, 2), xy(0, -3), 5, 0.5)],
        lambda x, v, k, c: -k * x - c * v, [
        (lambda x, v, k, c: k * x - c * v, "Wrong sign: a spring pulls back to the middle."),
        (lambda x, v, k, c: c * v - k * x, "Wrong sign: a damper acts against the velocity."),
        (lambda x, v, k, c: k * x + c * v, "Both signs are wrong: each term is negative."),
        (lambda x, v, k, c: -k * x, "That is the spring alone. Add the damper."),
    ]),
    "natural_frequency": Key(
        [(20, 1), (50, 0.3), (5, 4)], lambda k, mass: sqrt(k / mass) / (2 * pi), [
        (lambda k, m: sqrt(k / m), "That is in radians per second. One cycle is 2π radians."),
        (lambda k, m: sqrt(k / m) / 2 * pi, "Brackets: / 2 * np.pi multiplies by π."),
        (lambda k, m: 2 * pi * sqrt(m / k), "That is the period. The frequency is 1 / period."),
        (lambda k, m: sqrt(m / k) / (2 * pi), "Invert the fraction: a stiffer spring is faster."),
    ]),
    # Measure a real pendulum
    "length_from_period": Key(
        [(2.0, 9.81), (1.3, 9.81), (5, 1.62)], lambda period, g: g * (period / (2 * pi)) ** 2, [
        (lambda t, g: g * t / (2 * pi), "Square both sides to undo the square root."),
        (lambda t, g: g * t**2 / (2 * pi), "The 2π is squared too."),
        (lambda t, g: g * (t / 2 * pi) ** 2, "Brackets: / 2 * np.pi multiplies by π."),
        (lambda t, g: (t / (2 * pi)) ** 2 / g, "The formula divides L by g, so multiply by g."),
    ]),
    "root_mean_square": Key(
        [(np.array([3.0, -4.0, 1.0]),), (np.array([0.2, -0.1, 0.0, 0.5]),)],
        lambda residuals: sqrt(np.mean(residuals**2)), [
        (lambda r: np.mean(r**2), "That is the mean square. Take its square root."),
        (lambda r: sqrt(np.sum(r**2)), "That grows with the number of samples. Take the mean."),
        (lambda r: abs(np.mean(r)), "Square each one before the mean, or their signs cancel."),
        (lambda r: np.mean(abs(r)), "Take the square root last, after the mean."),
    ]),
    "sigmas_apart": Key(
        [(10, 3, 20, 4), (0.83, 0.002, 0.82, 0.005), (9.7, 0.1, 9.81, 0.02)],
        lambda a, sigma_a, b, sigma_b: abs(a - b) / sqrt(sigma_a**2 + sigma_b**2), [
        (lambda a, s, b, t: (a - b) / sqrt(s * s + t * t), "A distance has no sign: use abs()."),
        (lambda a, s, b, t: abs(a - b) / (s + t), "Add the sigmas' squares, then take the root."),
        (lambda a, s, b, t: abs(a - b) / (s * s + t * t), "The square root is missing."),
    ]),
    # Collisions and rolling
    "shared_velocity": Key(
        [(3, 2, 1, -1), (1, 1, 2, 0), (0.5, 4, 2.5, 1)], _together, [
        (lambda m1, u1, m2, u2: (u1 + u2) / 2, "The masses differ: use conservation of momentum."),
        (lambda m1, u1, m2, u2: m1 * u1 + m2 * u2, "That is the momentum. Divide by the mass."),
        (lambda m1, u1, m2, u2: (m1 * u1 - m2 * u2) / (m1 + m2),
            "Add the two momenta. A velocity to the left is already negative."),
        (lambda m1, u1, m2, u2: m1 * u1 / (m1 + m2), "The second cart has momentum too."),
    ]),
    "velocity_after": Key(
        [(3, 2, 1, -1, 0.5), (1, 1, 2, 0, 1), (0.5, 4, 2.5, 1, 0.8)],
        lambda m1, u1, m2, u2, e: (1 + e) * _together(m1, u1, m2, u2) - e * u1, [
        (lambda m1, u1, m2, u2, e: (1 - e) * _together(m1, u1, m2, u2) + e * u1,
            "Wrong sign: after the collision, cart 1 is slower than the centre of mass."),
        (lambda m1, u1, m2, u2, e: (1 + e) * _together(m1, u1, m2, u2) - e * u2,
            "That is the velocity of cart 2."),
        (lambda m1, u1, m2, u2, e: 2 * _together(m1, u1, m2, u2) - u1,
            "That is right for an elastic collision. Now use e."),
        (lambda m1, u1, m2, u2, e: -e * u1, "That is right for a wall. The other cart moves."),
    ]),
    "rolling_acceleration": Key(
        [(10, 0.4, 9.81), (30, 1, 1.62), (20, 0.5, 3.71)],
        lambda angle, k, g: g * sin(radians(angle)) / (1 + k), [
        (lambda a, k, g: g * sin(a) / (1 + k), "The angle is in degrees: use np.radians."),
        (lambda a, k, g: g * sin(radians(a)), "That is for sliding. Rotation takes energy too."),
        (lambda a, k, g: g * sin(radians(a)) * (1 + k), "More inertia gives less acceleration."),
        (lambda a, k, g: g * sin(radians(a)) + k, "Brackets: divide by the whole of (1 + k)."),
    ]),
    # Statics and torque
    "cable_tension": Key(
        [(10, 20, 9.81), (3, 60, 1.62), (0.5, 35, 3.71)],
        lambda mass, angle, g: mass * g / (2 * sin(radians(angle))), [
        (lambda m, a, g: m * g, "That is the weight. The tension depends on the angle too."),
        (lambda m, a, g: m * g / 2, "That is only the upward component of the tension."),
        (lambda m, a, g: m * g / sin(radians(a)), "Two cables share the weight: divide by 2."),
        (lambda m, a, g: m * g / (2 * sin(a)), "The angle is in degrees: use np.radians."),
        (lambda m, a, g: m * g / (2 * cos(radians(a))),
            "The angle is measured from the horizontal, so the upward component needs the sine."),
        (lambda m, a, g: m * g / 2 * sin(radians(a)),
            "That multiplies by the sine. Divide by the whole of (2 * sine), with brackets."),
        (lambda m, a, g: m / (2 * sin(radians(a))), NEEDS_G),
    ]),
    "balance_distance": Key(
        [(20, 2, 25), (30, 0.5, 10), (4, 1.5, 7)], lambda m1, d1, m2: m1 * d1 / m2, [
        (lambda m1, d1, m2: m2 * d1 / m1, "Swap the masses: the heavier one is nearer the pivot."),
        (lambda m1, d1, m2: m1 * d1, "That must equal m2 times the distance. Divide by m2."),
        (lambda m1, d1, m2: m1 * d1 * 9.81 / m2, "Both torques contain g, so g cancels."),
        (lambda m1, d1, m2: -m1 * d1 / m2, "A distance has no sign: leave out the minus."),
    ]),
    "right_support": Key(
        [(20, 60, 1, 4, 9.81), (5, 2, 2.5, 3, 1.62), (12, 30, 0.5, 5, 3.71)],
        lambda plank_mass, box_mass, x, length, g: g * (plank_mass / 2 + box_mass * x / length), [
        (lambda p, b, x, n, g: g * b * x / n, "The weight of the plank has a torque too."),
        (lambda p, b, x, n, g: g * (p + b * x / n),
            "The weight of the plank acts at its middle, so its lever arm is length / 2."),
        (lambda p, b, x, n, g: g * (p / 2 + b * (n - x) / n),
            "That is the force of the left support. The lever arm of the box is x."),
        (lambda p, b, x, n, g: g * (p + b) / 2,
            "The supports share the weight equally only if the box is in the middle."),
        (lambda p, b, x, n, g: g * (p * n / 2 + b * x),
            "That is the clockwise torque. Divide by the lever arm of the right support."),
        (lambda p, b, x, n, g: g * (p * n / 2 + b * x / n),
            "Brackets: divide the sum of both torques by the length."),
        (lambda p, b, x, n, g: p / 2 + b * x / n, NEEDS_G),
    ]),
}
# fmt: on
