"""The kinds of part. Each module has one's row, builder, checks, return after Reset, and drawing.

How the accurate solver moves it is in accurate/constraints/.
"""

from . import angles, links, obstacles, points, rigids, strings

KINDS = points.KIND, links.KIND, strings.KIND, rigids.KIND, angles.KIND, obstacles.KIND
