"""The kinds of part. Each module has one's row, builder, checks, return after Reset, and drawing.

How the accurate solver moves it is in accurate/constraints/.
"""

from . import (
    angles,
    attachments,
    guides,
    links,
    loads,
    obstacles,
    points,
    rigids,
    strings,
    surfaces,
)

# In the order in which they are put back
KINDS = (
    points.KIND, rigids.KIND, attachments.KIND, links.KIND, strings.KIND, angles.KIND,
    obstacles.KIND, surfaces.KIND, guides.KIND, guides.KNOTS, loads.KIND,
)  # fmt: skip
