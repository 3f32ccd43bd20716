"""Changes of velocity that take no time.

detection.py  which contacts are hits, and what each passes through
impact.py     the law of one hit
friction.py   friction in that hit
local.py      a system of just the rows that a hit needs, so that its cost is its own
billiards.py  free discs, taken from hit to hit with no substeps
jerks.py      impulsive tensions, when a link must take up a push
"""
