"""The kinds of part. Each module has one's row, builder, checks, return after Reset, and drawing.

How the accurate solver moves it is in accurate/constraints/.
"""

from . import angles, links, obstacles, points, rigids, strings

# In the order in which they are put back
KINDS = points.KIND, rigids.KIND, links.KIND, strings.KIND, angles.KIND, obstacles.KIND
