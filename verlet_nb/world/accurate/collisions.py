"""Find the accurate solver's contacts with the floor, the walls, obstacles and other points.

Links move points after they have drifted, so the sweeps go on looking for obstacles.
Like a link, a contact pushes along the normal with which it began, which keeps the energy.
"""

from ...core.jit import Column, helper, routine
from ..frame import Frame
from ..geometry import direction
from ..obstacles import (
    NEVER,
    TOUCH,
    Line,
    Piece,
    box_round,
    facing,
    first_to_stop,
    first_touch,
    frictions,
    gap_to,
    next_piece,
)
from .contacts import along_normal, along_surface, init_contact
from .links import STEADY
from .rows import OBSTACLE, PAIR, WALL, Contact, Node, Workspace

MARGIN = 0.05  # m: links may yet move a point this far within the substep
MOST_CONTACTS = 4  # of one point, or one link, with obstacles
CORE = 0.5  # of an obstacle's thickness: no path may go deeper


@helper
def prepare_contacts(work: Workspace, frame: Frame, h: float) -> None:
    """List the pairs and walls that might close in this substep. Call it after the drift."""
    nodes, contacts, count, known = work.nodes, work.contacts, 0, work.progress[0].contacts
    if len(work.pairs) or len(work.pieces):
        for p in nodes:
            p.lag_x, p.lag_y, p.contact, p.struck = 0.0, 0.0, -1, False
        for bar in work.bars:
            bar.contact = -1
    for k in range(len(work.pairs)):
        init_pair(contacts[count], work, work.pairs[k, 0], work.pairs[k, 1], frame)
        count += 1
    for i in range(len(nodes) if frame.walls else 0):
        p = nodes[i]
        near = p.radius + MARGIN + 2 * (abs(p.x - p.x0) + abs(p.y - p.y0))
        if p.w > 0 and (p.y0 < near or p.x0 < near or p.x0 > frame.width - near):
            for nx, ny, surface in ((0.0, 1.0, 0.0), (1.0, 0.0, 0.0), (-1.0, 0.0, -frame.width)):
                if nx * p.x0 + ny * p.y0 - surface <= near:
                    c, count = contacts[count], count + 1
                    if c.a != i or c.kind != WALL or c.gx != nx or count > known:
                        c.crept = 0.0
                    c.a, c.b, c.share_a, c.share_b = i, i, 1.0, 0.0
                    init_contact(c, p, p, (nx, ny, surface + p.radius), WALL, frame, h)
    work.progress[0].contacts = count


@helper
def init_pair(c: Contact, work: Workspace, i: int, j: int, frame: Frame) -> None:
    """Two points that may meet. `resolve_impacts` does their bouncing."""
    a, b = work.nodes[i], work.nodes[j]
    c.a, c.b, c.share_a, c.share_b, c.kind = i, j, 1.0, -1.0, PAIR
    c.nx, c.ny, _ = direction(a.x0 - b.x0, a.y0 - b.y0)
    c.surface, c.met, c.hit = a.radius + b.radius, False, False
    c.normal = c.tangent = c.rebound = 0.0
    c.mu = c.static_mu = frame.mu


@helper
def meet_obstacle(work: Workspace, i: int, frame: Frame, h: float) -> bool:
    """Add a contact for the first obstacle that point i touches and has none for, if any."""
    p, now, pieces = work.nodes[i], work.progress[0], work.pieces
    path = (p.x0, p.y0, p.x, p.y)
    box = box_round(path, p.radius + TOUCH)
    k, first, least, chosen, found = next_piece(pieces, 0, box), NEVER, 0.0, -1, (0.0, 1.0, 0.0)
    while k >= 0:
        share, line = first_touch(pieces[k], path, p.radius)
        gap = gap_to(line, p.x0, p.y0)
        sooner = share < first or (share == first < NEVER and gap < least)
        if sooner and (p.contact < 0 or is_new(work, p, k, line)):
            first, least, chosen, found = share, gap, k, line
        k = next_piece(pieces, k + 1, box)
    if chosen < 0 or now.contacts == len(work.contacts):
        return False
    if first > 0:  # the round end of a piece may be buried in its neighbour
        x, y = p.x0 + first * (p.x - p.x0), p.y0 + first * (p.y - p.y0)
        _, found = nearest_face(work.pieces, p.radius, x, y, found)
    c = work.contacts[now.contacts]
    c.a, c.b, c.share_a, c.share_b, c.piece = i, i, 1.0, 0.0, chosen
    init_contact(c, p, p, (found[0], found[1], found[2] + p.radius), OBSTACLE, frame, h)
    set_friction(work, c, pieces[chosen], frame)
    c.earlier, p.contact, now.contacts = p.contact, now.contacts, now.contacts + 1
    return True


@helper
def is_new(work: Workspace, p: Node, k: int, line: Line) -> bool:
    """Is piece k, which a point touches along `line`, more than its contacts allow for?"""
    depth, index, count = p.radius - gap_to(line, p.x, p.y), p.contact, 0
    shallow = depth < CORE * (p.radius + work.pieces[k].radius)
    while index >= 0:
        c = work.contacts[index]
        if c.piece == k or (shallow and c.nx * line[0] + c.ny * line[1] > STEADY):
            return False
        index, count = c.earlier, count + 1
    return depth > 0 and count < MOST_CONTACTS


@routine
def nearest_face(
    pieces: Column[Piece], radius: float, x: float, y: float, like: Line
) -> tuple[int, Line]:
    """The nearest piece that faces (x, y) much as `like` does, and its tangent line; or -1."""
    box = box_round((x, y, x, y), radius + abs(gap_to(like, x, y) - radius) + 1e-3)
    k, least, chosen, found = next_piece(pieces, 0, box), 1e300, -1, like
    while k >= 0:
        line = facing(pieces[k], x, y)
        if line[0] * like[0] + line[1] * like[1] > STEADY and gap_to(line, x, y) < least:
            least, chosen, found = gap_to(line, x, y), k, line
        k = next_piece(pieces, k + 1, box)
    return chosen, found


@helper
def follow_surface(work: Workspace, c: Contact, frame: Frame) -> None:
    """Move a contact's line, without turning it, to where its point would clear a curved track."""
    p = work.nodes[c.a]
    k, line = nearest_face(work.pieces, p.radius, p.x, p.y, (c.nx, c.ny, c.surface - p.radius))
    if k >= 0:
        depth = (p.radius - gap_to(line, p.x, p.y)) / (line[0] * c.nx + line[1] * c.ny)
        surface = depth + along_normal(c, p.x, p.y, p.x, p.y)
        if c.rebound > 0:  # a bounce is off the place that was hit
            c.surface = max(c.surface, surface)
        else:
            c.surface, c.gx, c.gy = surface, line[0], line[1]
            set_friction(work, c, work.pieces[k], frame)


@helper
def set_friction(work: Workspace, c: Contact, piece: Piece, frame: Frame) -> None:
    """A lone point breaks away as soon as static friction is too little.

    One foot of a body must hold on until it is seen to slide, as the others may yet take the load.
    """
    a, b = work.nodes[c.a], work.nodes[c.b]
    c.mu, c.static_mu = frictions(piece, frame.mu)
    if c.static_mu > c.mu and work.islands[a.island].mass != a.mass:
        unsure = (abs(a.ax) + abs(a.ay)) * work.longest  # m/s that a substep's kick leaves
        if abs(along_surface(c, a.vx0, a.vy0, b.vx0, b.vy0)) <= unsure:
            c.mu = c.static_mu


@routine
def stop_short(work: Workspace) -> bool:
    """A last resort, as in a wedge: stop the points that would still go through. Were there any?"""
    stopped = False
    for p in work.nodes:
        if p.contact >= 0:
            share, _ = first_to_stop(work.pieces, (p.x0, p.y0, p.x, p.y), p.radius, CORE)
            if share < NEVER:
                p.x, p.y, stopped = p.x0 + share * (p.x - p.x0), p.y0 + share * (p.y - p.y0), True
    return stopped
