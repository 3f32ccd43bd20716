"""Random frames and piles, against solutions that SciPy finds in other ways."""

import itertools

import numpy as np
import pytest
from scipy import integrate, optimize

import verlet_nb as vn

from .errors import G, smooth_world

seeds = pytest.mark.parametrize("seed", range(12))


def gradients(x, pairs):
    """Of the distances between these pairs of points: one row for each."""
    rows = np.zeros((len(pairs), *x.shape))
    for row, (a, b) in zip(rows, pairs):
        row[a] = (x[a] - x[b]) / np.hypot(*(x[a] - x[b]))
        row[b] = -row[a]
    return rows.reshape(len(pairs), -1)


def random_frame(random, most_links):
    """Each point is linked to up to `most_links` earlier ones, and the first is pinned."""
    world = smooth_world()
    world.pin(world.point((0, 0)))
    for k in range(1, 7):
        place = (k + 2) / 4 * np.exp(1j * (2.4 * k + random.uniform(-0.4, 0.4)))
        world.point((place.real, place.imag), 10 ** random.uniform(-2, 0))
        for other in random.permutation(k)[: random.integers(1, most_links + 1)]:
            world.link(k, other)
    return world


def lagrange(world, x, v):
    """The accelerations and the tensions, by dense least squares."""
    root = np.sqrt(~world.pinned / world.masses).repeat(2)
    a, b = world.links.T
    rows, falling = gradients(x, world.links), np.outer(~world.pinned, (0, -G)).ravel()
    swinging = ((v[a] - v[b]) ** 2).sum(axis=1) / np.hypot(*(x[a] - x[b]).T)
    inverse = np.linalg.pinv(rows * root, 1e-7)
    scaled = inverse @ (rows @ falling + swinging)
    return (falling - root * scaled).reshape(-1, 2), inverse.T @ scaled


def accelerations(world):
    sums = [np.sum([*world.forces(i).values()], axis=0) for i in range(len(world.positions))]
    return sums / world.masses[:, None]


@seeds
def test_a_random_frame_moves_as_lagrange_says(seed):
    world = random_frame(np.random.default_rng(seed), 2)

    def rates(_, state):
        x, v = state.reshape(2, -1, 2)
        return np.append(v, lagrange(world, x, v)[0])

    start = np.append(world.positions, world.velocities)
    exact = integrate.solve_ivp(rates, (0, 0.3), start, "DOP853", rtol=1e-9, atol=1e-11).y[:, -1]
    world.step(18)
    assert world.positions == pytest.approx(exact.reshape(2, -1, 2)[0], abs=1e-3)


@seeds
@pytest.mark.parametrize("most_links", [2, 4])
def test_a_random_frame_has_lagrange_s_forces_and_keeps_its_energy(seed, most_links):
    world = random_frame(np.random.default_rng(seed), most_links)
    for _ in range(3):
        exact, tensions = lagrange(world, world.positions, world.velocities)
        assert accelerations(world) == pytest.approx(exact, abs=1e-3 * G)
        if most_links == 2:  # with more, some are needless, and could share the load in any way
            assert world.tensions == pytest.approx(tensions, abs=1e-3 * np.abs(tensions).max())
        world.step(10)
    run = vn.record(world, 10)
    assert np.ptp(run["energy"]) < 1e-3 * run["kinetic"].max()


def random_pile(random, **settings):
    """Most of the balls of a close-packed heap. Also the gradients of the gaps that are closed."""
    world, places = vn.World(**settings), []
    for row, k in itertools.product(range(4), range(4)):
        if row == 0 or random.random() < 0.8:
            places.append((3 + 0.1 * (row % 2) + 0.2 * k, 0.1 + 0.1 * 3**0.5 * row))
            world.point(places[-1], 10 ** random.uniform(-1.5, 1.5), radius=0.1)
    return world, closed_gaps(world)


def closed_gaps(world):
    x, eye = world.positions, np.eye(world.positions.size)
    pairs = itertools.combinations(range(len(x)), 2)
    touching = [(a, b) for a, b in pairs if np.hypot(*(x[a] - x[b])) < 0.2 + 1e-5]
    left, right, floor = (far < 0.1 + 1e-5 for far in (x[:, 0], world.size[0] - x[:, 0], x[:, 1]))
    return np.vstack([gradients(x, touching), eye[::2][left], -eye[::2][right], eye[1::2][floor]])


def nearest_allowed(world, rows, free):
    """The motion that closes no gap and is nearest to `free`, by Gauss's principle."""
    root = np.sqrt(world.masses).repeat(2)
    pushes, _ = optimize.nnls((rows / root).T, -root * free.ravel(), maxiter=10_000)
    return free + (rows.T @ pushes / root**2).reshape(-1, 2)


@seeds
def test_a_smooth_random_pile_begins_to_fall_by_gauss_s_principle(seed):
    world, rows = random_pile(np.random.default_rng(seed), ground_friction=0)
    exact = nearest_allowed(world, rows, np.tile((0, -G), (len(world.masses), 1)))
    assert accelerations(world) == pytest.approx(exact, abs=1e-3 * G)


@seeds
@pytest.mark.parametrize("bounce", [0, 0.5, 1])
def test_a_blow_on_a_random_pile(seed, bounce):
    random = np.random.default_rng(seed)
    world, rows = random_pile(random, ground_friction=0, gravity=0, bounce=bounce, dt=1e-4)
    world.velocities = random.normal(size=world.positions.shape)
    dead = nearest_allowed(world, rows, world.velocities)
    before, least = world.measure()["kinetic"], (world.masses @ dead**2).sum() / 2
    momentum = world.masses @ world.velocities[:, 0]
    world.step()
    after = world.measure()
    assert world.masses @ world.velocities[:, 0] == pytest.approx(momentum)
    assert after["kinetic"] + after["thermal"] == pytest.approx(before, rel=1e-6)
    assert after["kinetic"] >= (least + bounce**2 * (before - least)) * (1 - 1e-3)
    assert after["kinetic"] <= before * (1 + 1e-9)
    if bounce == 0:
        assert world.velocities == pytest.approx(dead, abs=5e-3)


@pytest.mark.parametrize("seed", range(6))
def test_a_rough_pile_stops_where_coulomb_s_law_can_hold_it(seed):
    random, world = np.random.default_rng(seed), vn.World(ground_friction=0.3, size=(0.9, 5))
    for k in range(12):
        world.point((random.uniform(0.1, 0.8), 0.2 + 0.21 * k), random.uniform(0.2, 5), radius=0.1)
    world.step(300)
    start = world.positions
    world.step(120)
    assert np.abs(world.positions - start).max() < 1e-7
    normals = closed_gaps(world)
    tangents = (normals.reshape(len(normals), -1, 2)[..., ::-1] * (-1, 1)).reshape(normals.shape)
    edges = np.vstack([normals + 0.3003 * way * tangents for way in (1, -1)])  # of the cones
    weights = np.outer(world.masses, (0, G)).ravel()
    assert optimize.nnls(edges.T, weights, maxiter=10_000)[1] < 1e-6
    assert accelerations(world) == pytest.approx(0, abs=1e-3 * G)
