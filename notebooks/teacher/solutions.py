"""Worked solutions. `verlet-nb --solutions` puts each in the lesson's cell that has its id."""

# ruff: noqa: B018, F821
# The names that the solutions use come from the lessons' other cells.


# %% rope_length
def rope_length(segments, segment_length):
    return segments * segment_length


course.check(rope_length)


# %% slowdown
def slowdown(gravity):
    return (9.81 / gravity) ** 0.5


course.check(slowdown)

# %% film
# A heavy end keeps the rope taut, so it swings like a pendulum.
vn.animate(vn.Rope(end_mass=50, segments=5, segment_length=0.6), seconds=2, width=480)


# %% verlet_step
def verlet_step(x, previous, a, dt):
    return x + (x - previous) + a * dt**2


course.check(verlet_step)


# %% step_back
def step_back(x, v, a, dt):
    # The formula for constant acceleration, with -dt for the time.
    return x - v * dt + a * dt**2 / 2


course.check(step_back)


# %% velocity
def velocity(before, after, dt):
    # Subtracting the two equations cancels a, and leaves after - before = 2·v·dt.
    return (after - before) / (2 * dt)


course.check(velocity)

# %% breaking_point
# The limit is dt = 2 / sqrt(stiffness), which is the period divided by π.
for stiffness, dt in [(1, 1.99), (1, 2.01), (4, 0.99), (4, 1.01)]:
    x, previous, farthest = 1.0, 1 - stiffness * dt**2 / 2, 1.0
    for _ in range(100):
        previous, x = x, simple.verlet_step(x, previous, -stiffness * x, dt)
        farthest = max(farthest, abs(x))
    print(f"stiffness {stiffness}, dt {dt}: the largest distance is {farthest:.3g} m")


# %% strain
def strain(p, q, length):
    return (np.linalg.norm(q - p) - length) / length


course.check(strain)


# %% relax
def relax(p, q, length):
    distance = np.linalg.norm(q - p)
    direction = (q - p) / distance
    move = direction * (distance - length) / 2
    return p + move, q - move


course.check(relax)


# %% share
def share(mine, other):
    # The centre of mass does not move if mine × my move = other × its move.
    return other / (mine + other)


course.check(share)

# %% tower
# A square can shear with no change of length, but a triangle cannot. So add diagonals.
tower = vn.World(wind=1, steps=4)
left = tower.line([(3.5, y) for y in range(4)]).points
right = tower.line([(4.5, y) for y in range(4)]).points
for a, b in zip(left, right):
    tower.link(a, b)
tower.pin(left[0])
tower.pin(right[0])
for storey in range(3):
    tower.link(left[storey], right[storey + 1])
vn.View(tower, controls=["wind", "gravity"])


# %% period
def period(length, g):
    return 2 * np.pi * np.sqrt(length / g)


course.check(period)


# %% g_from_slope
def g_from_slope(slope):
    return 4 * np.pi**2 / slope


course.check(g_from_slope)

# %% planet
planet.name = planet.name or "teacher"
swings = vn.sweep(planet.copy(angle=5), seconds=20, reduce=swing_time, length=[0.5, 1, 2])
my_g = g_from_slope(np.polyfit(swings["length"], swings["period"] ** 2, 1)[0])
planet.check(my_g)

# %% twins
# Small swings stay together. Large swings separate exponentially, which is chaos.
starts = vn.sweep(vn.DoublePendulum(lower=0), seconds=20, upper=[30, 60, 90, 120])
vn.plot(starts, "separation").set_yscale("log")


# %% follow
def follow(leader, old, length):
    back = old - leader
    return leader + length * back / np.linalg.norm(back)


course.check(follow)


# %% second_pass
def second_pass(x, root, length):
    x = x.copy()
    x[0] = root
    for i in range(1, len(x)):
        x[i] = follow(x[i - 1], x[i], length)
    return x


course.check(second_pass)


# %% clamp
def clamp(bend, most):
    return max(-most, min(bend, most))


course.check(clamp)

# %% reach
# Two segments of length L, bent by b, span 2·L·cos(b/2). That is the radius of the hole.
for most in [60, 90, 120, 150]:
    elbow = vn.Chain(segments=2, segment_length=1, start=(0, 0), fixed=True, method="fabrik")
    elbow.limits = [(0, most)]
    elbow.move_to((0, 0))
    formula = 2 * np.cos(np.radians(most / 2))
    print(f"limit {most}°: hole {elbow.measure()['miss']:.3f} m, formula {formula:.3f} m")


# %% swing_speed
def swing_speed(drop, g):
    return np.sqrt(2 * g * drop)


course.check(swing_speed)


# %% flight
def flight(x, y, vx, vy, g, t):
    return x + vx * t, y + vy * t - g * t**2 / 2


course.check(flight)

# %% level
# The order matters: the sweet swings towards the mouth only if the left rope goes first.
my_level = {
    "sweet": (2, 3.5),
    "ropes": [((1, 4.6), 1.5), ((3.5, 4.6), 1.9)],
    "bumpers": [((6.8, 2), 0.4)],
    "stars": [(3.5, 2.7), (4.7, 3.1), (5, 1.8)],
    "goal": (5, 0.55),
}
vn.View(vn.CutTheRope(level=my_level))

# %% proof
# Cut at the far end of the swing, where the sweet has stopped, and it drops straight down.
plan = [(0, 0), (2.05, 1)]
game = course.play(my_level, plan)
vn.draw(game)
print(f"{game.status}, with {game.measure()['stars']} of the stars")


# %% merged_radius
def merged_radius(r1, r2):
    return (r1**3 + r2**3) ** (1 / 3)


course.check(merged_radius)


# %% merged_speed
def merged_speed(r1, v1, r2, v2):
    m1, m2 = r1**3, r2**3  # the density and the shape cancel
    return (m1 * v1 + m2 * v2) / (m1 + m2)


course.check(merged_speed)


# %% pair_count
def pair_count(n):
    # Each of n drops has n - 1 others, which counts every pair twice.
    return n * (n - 1) // 2


course.check(pair_count)

# %% wettest
# Heavier rain fills the pane sooner, but not without limit: sliding drops sweep it clear.
table = vn.sweep(simple.Rain(), seconds=20, rate=[20, 60, 180])
ax = vn.plot(table, "on_glass")


# %% rebound
def rebound(y, v, keep):
    if y < 0 and v < 0:
        return -keep * v
    return v


course.check(rebound)


# %% air_drag
def air_drag(v, c):
    return -c * v * abs(v)


course.check(air_drag)


# %% project
class Wave(vn.World):
    count: int = vn.param(8, 2, 15, rebuild=True)
    controls = ("count", "gravity")

    def build(self):
        for i in range(self.count):
            # Pendulum i makes 8 + i swings in 30 s, and length is proportional to period².
            length = (30 / (8 + i) / vn.theory.pendulum_period(1, np.degrees(0.3))) ** 2
            top = self.point((4, 4.6))
            self.link(top, self.point((4 + length * np.sin(0.3), 4.6 - length * np.cos(0.3))))
            self.pin(top)


vn.View(Wave())


# %% slope_acceleration
def slope_acceleration(angle, mu, g):
    theta = np.radians(angle)
    return g * (np.sin(theta) - mu * np.cos(theta))


course.check(slope_acceleration)


# %% spring_force
def spring_force(x, v, k, c):
    return -k * x - c * v


course.check(spring_force)


# %% natural_frequency
def natural_frequency(k, mass):
    return np.sqrt(k / mass) / (2 * np.pi)


course.check(natural_frequency)

# %% upside_down
# With A = 0.05 m and L = 0.5 m, theory asks for more than 10 Hz. This is Kapitza's pendulum.
frequency = 12  # Hz
world = vn.World(size=(2.4, 1.5))
pivot, bob = world.point((1.2, 0.75)), world.point((1.25, 1.25))
world.link(pivot, bob)
world.drive(pivot, lambda t: (1.2, 0.7 + 0.05 * np.cos(2 * np.pi * frequency * t)))
print(f"The bob stays above {vn.record(world, 5, positions=True).positions[:, 1, 1].min():.2f} m.")
vn.View(world, controls=["gravity"], speed=0.5)


# %% length_from_period
def length_from_period(period, g):
    return g * (period / (2 * np.pi)) ** 2


course.check(length_from_period)


# %% root_mean_square
def root_mean_square(residuals):
    return np.sqrt(np.mean(residuals**2))


course.check(root_mean_square)


# %% sigmas_apart
def sigmas_apart(a, sigma_a, b, sigma_b):
    return abs(a - b) / np.sqrt(sigma_a**2 + sigma_b**2)


course.check(sigmas_apart)

# %% measure_g
model = vn.Pendulum(length=tape)
found = vn.fit(model, data, vary=["gravity", "friction", "angle", "angular_velocity"])
g = found.values["gravity"]
from_fit, from_tape = found.errors["gravity"], g * tape_sigma / tape
print(f"g = {g:.2f} ± {np.hypot(from_fit, from_tape):.2f} m/s²")
print(f"The tape's part is {from_tape / from_fit:.0f} times the fit's.")


# %% shared_velocity
def shared_velocity(m1, u1, m2, u2):
    return (m1 * u1 + m2 * u2) / (m1 + m2)


course.check(shared_velocity)


# %% velocity_after
def velocity_after(m1, u1, m2, u2, e):
    shared = (m1 * u1 + m2 * u2) / (m1 + m2)
    return shared - e * (u1 - shared)


course.check(velocity_after)


# %% rolling_acceleration
def rolling_acceleration(angle, k, g):
    return g * np.sin(np.radians(angle)) / (1 + k)


course.check(rolling_acceleration)

# %% bowling
# It rolls at 1 / (1 + k) of its initial speed, for any friction: 5/7 for a sphere.
# It comes back if the backspin is more than v / (k r), which is 1,671 degrees per second.
world = vn.World(ground_friction=0.2)
world.ball((0.5, 0.3), radius=0.3, inertia="sphere", velocity=(3.5, 0), spin=2000)
print(f"It rolls back at {-vn.record(world, 3)['momentum_x'][-1]:.2f} m/s.")
vn.View(world, graph="momentum_x", controls=["ground_friction", "bounce"])


# %% cable_tension
def cable_tension(mass, angle, g):
    return mass * g / (2 * np.sin(np.radians(angle)))


course.check(cable_tension)


# %% balance_distance
def balance_distance(m1, d1, m2):
    return m1 * d1 / m2


course.check(balance_distance)


# %% right_support
def right_support(plank_mass, box_mass, x, length, g):
    clockwise = plank_mass * g * length / 2 + box_mass * g * x
    return clockwise / length


course.check(right_support)

# %% ladder
# The torques about the foot show that the wall pushes with m g / (2 tan θ).
# Friction must balance that force, and is at most μ m g. So the mass cancels.
print(f"The ladder slips below {np.degrees(np.arctan(1 / (2 * 0.4))):.1f}°.")
angle = 52
room = vn.World(show_forces=True, ground_friction=0.4)
room.segment((1.9, 0), (1.9, 4.5), radius=0.1, friction=0)
foot, top = (2 + 4 * np.cos(np.radians(angle)), 0), (2, 4 * np.sin(np.radians(angle)))
ladder = room.rod(foot, top, mass=10, color="peru")
vn.View(room, controls=[])
