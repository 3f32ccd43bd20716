"""The solver that keeps energy and lengths: velocity Verlet with constraints (RATTLE).

Read `step.py` first, for the method. Then `stepsize.py` says how long a substep is, and
`hits/impact.py` what happens in a hit. `frames.py` is the loop round them, and `workspace.py` says
what each field means.

constraints/  what each kind of joint or contact asks of the motion
collision/    what touches, and when
hits/         changes of velocity that take no time
linear/       the impulses that give all constraints what they ask

A *pile* is an island that is mostly contacts, or a heap of solid links. The *skin* is the distance
within which a contact has a row, and *slop* the overlap that does not count. A shape's *core* is
the shape less its radius.
"""
