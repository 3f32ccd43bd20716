"""Find where the accurate solver's links bear on obstacles, so that no rope slips through a peg."""

import math

from ...core.jit import helper
from ..frame import Frame
from ..geometry import direction
from ..obstacles import LINK_REACH, beside, box_round_link, link_on_peg, next_piece, peg_of
from .collisions import MOST_CONTACTS, set_friction
from .contacts import along_normal, init_contact
from .links import STEADY
from .rows import PEG, Bar, Contact, Node, Workspace


@helper
def meet_peg(work: Workspace, bar: Bar, frame: Frame, h: float) -> bool:
    """Add a contact for the peg that a link is deepest in and has none for, if any."""
    a, b, now = work.nodes[bar.a], work.nodes[bar.b], work.progress[0]
    before, after, radius = (a.x0, a.y0, b.x0, b.y0), (a.x, a.y, b.x, b.y), min(a.radius, b.radius)
    box = box_round_link(before, after, radius)
    k, deepest, chosen = next_piece(work.pieces, 0, box), 0.0, -1
    while k >= 0:
        size = work.pieces[k].radius + radius
        for end in range(2):
            x, y = peg_of(work.pieces[k], end)
            if not (box[0] - size < x < box[2] + size and box[1] - size < y < box[3] + size):
                continue
            depth = link_on_peg(before, after, x, y, LINK_REACH * size)[0]
            hung_from_it = is_pin_in(a, x, y, size) or is_pin_in(b, x, y, size)
            if depth > deepest and not hung_from_it and is_new_peg(work, bar, x, y):
                deepest, chosen = depth, 2 * k + end
        k = next_piece(work.pieces, k + 1, box)
    if chosen < 0 or now.contacts == len(work.contacts):
        return False
    c, piece = work.contacts[now.contacts], work.pieces[chosen // 2]
    x, y = peg_of(piece, chosen % 2)
    reach = LINK_REACH * (piece.radius + radius)
    _, along, nx, ny = link_on_peg(before, after, x, y, reach)
    along_before, mx, my, _ = beside(before, x, y)
    side = math.copysign(1.0, nx * mx + ny * my)
    if side * (nx * mx + ny * my) > STEADY and 0 < along_before < 1:  # push as it lay before
        line = side * mx, side * my, side * (mx * x + my * y) + reach
        c.share_b = along_before
    else:
        line, c.share_b = (nx, ny, nx * x + ny * y + reach), along
    c.a, c.b, c.share_a, c.piece = bar.a, bar.b, 1 - c.share_b, chosen
    init_contact(c, a, b, line, PEG, frame, h)
    set_friction(work, c, piece, frame)
    c.earlier, bar.contact, now.contacts = bar.contact, now.contacts, now.contacts + 1
    return True


@helper
def is_pin_in(p: Node, x: float, y: float, radius: float) -> bool:
    return p.w == 0 and direction(p.x - x, p.y - y)[2] < radius + 1e-9


@helper
def is_new_peg(work: Workspace, bar: Bar, x: float, y: float) -> bool:
    index, count = bar.contact, 0
    while index >= 0:
        c = work.contacts[index]
        known_x, known_y = peg_of(work.pieces[c.piece // 2], c.piece % 2)
        if abs(known_x - x) + abs(known_y - y) < 1e-9:
            return False
        index, count = c.earlier, count + 1
    return count < MOST_CONTACTS


@helper
def follow_peg(work: Workspace, c: Contact) -> None:
    """Move a contact's line, without turning it, to where its link would clear the peg."""
    a, b, piece = work.nodes[c.a], work.nodes[c.b], work.pieces[c.piece // 2]
    x, y = peg_of(piece, c.piece % 2)
    along, nx, ny, far = beside((a.x, a.y, b.x, b.y), x, y)
    turn = nx * c.nx + ny * c.ny
    if abs(turn) > STEADY and 0 < along < 1:
        side, reach = (
            math.copysign(1.0, turn),
            LINK_REACH * (piece.radius + min(a.radius, b.radius)),
        )
        c.surface = (reach - side * far) / abs(turn) + along_normal(c, a.x, a.y, b.x, b.y)
        c.gx, c.gy, c.along = side * nx, side * ny, along
