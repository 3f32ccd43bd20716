"""Every threshold of the accurate solver, with its unit and its reason.

A number with no unit is a count or a ratio. The classic solver shares those for obstacles.

The *hand* is the user's pointer. A *net* is an island of many links, such as a cloth, and a *pile*
one of many contacts. accurate/workspace.py explains islands, nodes and rows.
"""

import math

# Scale (accurate/plan.py). Each part has a scale, which is 1 at these sizes, and an island has that
# of its smallest part. Every threshold below whose unit holds metres is multiplied by that, unless
# it is marked as fixed. So a world moves alike at any size.

USUAL_RADIUS = 0.1  # m, of a ball
USUAL_BOX = 0.4  # m: its shorter side
USUAL_ROD = 1.0  # m
USUAL_SOLID_LINK = 0.1  # m
USUAL_ASSEMBLY = 3.0  # m across all that is joined
USUAL_WIDTH = 8.0  # m, of the room: for a point that has no size
USUAL_FALL = 0.3  # m: the usual squared speed is (1 m/s)² plus gravity × this
LEAST_SCALE = 1e-6  # for each metre from the origin: a finer tolerance would be round-off

# The longest and the shortest substep (accurate/stepsize.py)

SPRING_PHASE = 0.25  # radians of the fastest spring's vibration in a substep: keeps its frequency
DRAG_SHARE = 0.005  # of its speed that quadratic drag may take in a substep: keeps a flight's range
MOST_SUBSTEPS = 16_384  # in a frame, for one or two points. These three keep a frame short.
USUAL_MOST_SUBSTEPS = 1024  # for 32 to 500 points
MOST_POINT_SUBSTEPS = 500_000  # substeps × points in a frame, for a larger island
INSTANT = 1e-6  # s: hits that are nearer in time than this happen together
SHORTEST_SUBSTEP = INSTANT / 10  # s: so that time moves on, even when something is about to touch
MOST_STALLING = 2_000_000  # instants × rows in an interval: more means that parts are crushed
POLLING = 1000  # substeps × nodes between looks for an interrupt: about a millisecond
SUBSTEP_ROUND_OFF = 1e-6  # of a substep: a remainder this small needs no substep of its own

# The size of the next substep (accurate/stepsize.py)

MOST_TURN = 0.1  # radians that a link, a contact or a box may turn in one: rates are to third order
MOST_VIBRATION = 1.0  # radians of a taut string's fastest vibration in one: it is unstable at 2
PAIR_FALL = 4e-4  # m: acceleration × substep² where shapes meet, or a landing's heat is wrong
PILE_FALL = 4e-5  # m: acceleration × substep² in a pile, whose sag grows with that
STABILITY_MARGIN = 1.5  # times those two, a substep is still taken, and need not be done again
MOST_SHRINKING = 8  # times shorter in one retry: an unstable trial overstates the rates
MOST_GROWTH = 1.1  # from one substep to the next: a size that seesaws would shake a taut string
LEAST_CHANGE = 0.5  # of the size, likewise
RETRY_SHARE = 0.5  # of a substep that could not be solved: a shorter move is more nearly linear
BUDGET_RESERVE = 0.5  # of an interval's substeps: kept so that the rest of it can still be covered
SUBSTEP_OVERHEAD = 2  # nodes that cost as much as beginning a substep
LEAST_TREND, MOST_TREND = 0.7, 1.4  # of the wanted size in a substep: more would be noise
LEAST_RATE = 1e-9  # 1/s: gives what does not turn a finite stable substep
MOST_SWING_RATE = 20.0  # rad/s of swing above which substeps shorten, for one joint or many
LEAST_SWING_RATE = 6.0  # rad/s: a few joints are chaotic and cheap, so their limit starts here,
JOINTS_A_SWING_RATE = 3  # and rises by 1 rad/s for so many joints
SLOW_SHARE = 0.01  # of the usual squared speed, added to an island's: a slow one needs no refining
PEAK_TURNING_RATE = 70.0  # rad/s × √(heaviest mass / its own): a light joint straightens abruptly
CROWDED = 2000  # touches × nodes in an interval, at which the hit window is a whole substep

# Intervals and islands (accurate/islands.py)

CLOSING_FACTOR = 2.2  # times the greatest speed: each of two shapes may be struck, and gain a bit
SPARE_CLOSING = 1  # times that speed more, if it adds few pairs: a frame is then seldom done again
LEAST_INTERVAL = 2  # substeps: forming islands more often would cost more than it saves
LEAST_REMAINDER = 1.5  # substeps: a shorter end of the frame joins the interval before it
DISC_SIZE = 6  # radii that count as a disc's length: it may move half of that in an interval

# Short cuts (accurate/shortcuts.py)

BATCH_SIZE = 32  # lone points in one island: more would all stop for each one's hit
REST_SPEED = 1e-9  # m/s: slower than this, a whole frame would move nothing that can be seen
PILE_REST_SPEED = 1e-5  # m/s: sweeps leave a pile trembling by less than this
WALL_MARGIN = 0.05  # m from a wall within which an island looks at the walls in every substep,
WALL_SUBSTEPS = 16  # with what it covers in so many substeps: it may speed up
SAFE_STABILITY = 3  # times the longest substep that must be stable, for checks to be skipped,
SAFE_REFINEMENT = 0.6  # and the refinement factor that it must be under: both far from their limits
UNCHECKED, UNCHECKED_IN_NET = 3, 7  # substeps that then go unchecked: a net changes more slowly
TAUT = 1e-6  # of its length: a rope between two pins with no more to spare sags by under 0.1%
SOFT_NET_ROWS = 64  # fewer cost little to solve at once, however soft they are
SOFT_NET_COUPLING = 0.6  # damping × substep / effective mass: below it, one sweep nearly converges

# Rows (accurate/constraints/)

RIGID_FREQUENCY = 1e7  # rad/s of two points on a rigid link: finite, so needless links share a load
LEAST_COMPLIANCE = 1e-11  # of a row's inverse effective mass: does the same in hits and for forces
SOFT_FREQUENCY = 120.0  # rad/s of two points on a link of stiffness 0.5: this defines `stiffness`
SOFT_DAMPING_TIME = 1 / 240  # s: a soft joint's damping over its stiffness, so that it settles
TEARABLE = 0.9  # the greatest stiffness of a link that can tear: it must stretch first
HINGE_LENGTH = 1e-6  # m, fixed: a shorter link has no direction to speak of, and is a hinge
WINCH_SPEED = 5.0  # m/s, or more at a larger scale: a jump in length would fling a chain
STILL_SPIN = 1e-4  # rad/s: a slower turn does not bend a path to speak of
LEAST_GROWTH = 0.5  # of an arm or a leg in a substep: keeps a curvature finite as it shrinks
PULLEY_GAP = 2e-3  # m that a string's end keeps from its pulley, which it would else run into
END_STOP_MARGIN = 25  # of those gaps from its pulley, at which an end gets a row for that,
END_STOP_SUBSTEPS = 4  # with what it covers in so many substeps: the row must come before the touch
FIT_ROUND_OFF = 1e-7  # of a rigid body's energy of spin: a smaller loss in fitting it is no heat
HUB_GROUP = 8  # links at one point that are compared for a chain: a hub must not be quadratic

# Contacts (accurate/collision/)

SKIN = 1e-3  # m: what is this near has a row, so a resting contact is not lost between substeps
SLOP = 1e-6  # m that a substep may end past a touch: a graze needs no substep of its own
TOUCH = 1e-7  # m: a smaller gap is closed, since the time of impact is not exact
TRAVEL_MARGIN = SKIN  # m that a shape may go beyond what its speed says: a pile trembles
PAIR_MARGIN = TRAVEL_MARGIN + SKIN  # m round each shape, in the search for candidate pairs
MOST_HEAPED = 300  # pairs that lie deep in each other: parting more would take seconds,
HEAPED_A_SHAPE = 4  # with so many for each shape, which a random scatter stays under
CONTACT_REUSE = SKIN / 4  # m that a pile may move on its old rows: nothing new can touch in that
SAG_SPEED = 6e-3  # m/s: a slower contact in a pile only sags or rises, and makes no heat
CORE_GUARD = 0.75  # of the depth that guards an obstacle's core, at which a move stops: short of it
LINE_GAP = 0.01  # m between two things with no thickness: lines that crossed could not be parted
LINK_TIP = 1e-9  # of a solid link's length: nearer its end, the end's own shape has the contact
FLUSH = 1e-4  # m: a lower step does not stop a box that slides over it
BETTER_FACE = 1e-5  # m by which a face must be the better one, so that the choice does not flicker
ON_RIM = 1e-6  # of a peg's radius²: a pin on its rim is in it, in spite of round-off
SAME_NORMAL = 1e-7  # 1 - cosine: two pieces of a track with such normals give the same contact
LIKE_NORMAL = 0.9  # cosine: a face that is turned farther is not where the track goes next
LEAST_SLIDE = 1e-5  # m: a shorter move along a track gives no curvature but round-off
SPANS_A_GRID = 3  # times its smallest shape that a grid's largest may be: few then share a cell
LEAST_BUCKETS = 32  # so that three cells in each of three lines never share one
LAST_CELL = 1e9  # what lies farther out shares this cell, whose number fits in 32 bits

# Obstacles, in both solvers (tracks.py and obstacles.py). These are fixed.

LINK_REACH = 0.95  # of a peg's radius: a link cuts in a little, so a fine rope rides on its points
LEAST_TRACK_TURN = 1e-4  # radians: segments that turn by less are in line, and need no arc
MOST_TRACK_TURN = math.radians(30.01)  # a sharper joint is meant as a corner
SAME_PLACE = 6  # decimal places of a metre to which two ends agree, if they are meant to meet
SEAM = 10.0**-SAME_PLACE  # m that this may leave between two pieces of a track
ARC_BULGE = 1.25  # radii beyond its ends: an arc strays from its chord by under a quarter of one
TOUCH_ROUNDS = 16  # of Newton's method for a first touch: a graze halves its distance in each

# Hits and jerks (accurate/hits/)

LEAST_HIT = 1e-5  # m/s: a slower approach is the solve's own error
HIT_SHARE = 1e-3  # of an island's speed: a slower hit has under a millionth of its energy,
ELASTIC_HIT_SHARE = 1e-5  # and this is for hits that should lose nothing
PRESSING_SUBSTEPS = 4  # a contact that has gained its speed in so few substeps is only pressed on
EARLIEST_HIT = 5e-3  # m from which a crowd may play a hit early: a twentieth of a radius
MOST_IMPACTS_AT_ONCE = 4  # that follow each other before the contacts are looked at again
MOST_PILE_IMPACTS = 64  # likewise in a pile, where looking again costs most
CHATTER = 100  # substeps in an interval that last only an instant: more are a collapse too
COLLAPSED = 0.01  # of a hit's energy: when no more is left in a pile, that does not bounce again
ROUTH_CONTACTS = 12  # in a group, at most, for its friction to be followed: more take many ms
CROSSINGS = 2  # of its group that a blow may make, there and back, before it counts as caught
ELASTIC_CROSSINGS = 200  # likewise, if it cannot die away
SPARE_REFLECTION_WORK = 4000  # reflections × rows besides: a ball in a narrow wedge needs many
IMPACT_SWEEPS = 400  # where Newton's method cannot solve a hit: enough to cross a large pile
FRICTION_SWEEPS = 8  # for the friction of a larger group: the next solve mends what they leave
INCREMENT_WORK = 512  # increments × rows, if sliding turns back in a hit: right to 1/64 for a few,
LEAST_INCREMENTS = 16  # and to 1/8 of its greatest friction for many
IMPACT_ROUND_OFF = 1e-6  # of the energy of the closing motion: a hit that makes less made none
STRETCHING, NET_STRETCHING = 1e-3, 3e-2  # of an island's speed: a solve, or sweeps, may leave that
LEAST_STRETCHING = 1e-4  # m/s, likewise, for an island at rest

# The solve (accurate/linear/)

RATE_ERROR = 1e-7  # of an island's speed: the error that Newton's method may leave in a row,
LEAST_RATE_ERROR = 1e-10  # m/s: and this much more, so that it ends at rest too
NEWTON_ROUNDS = 400  # at most: a tall tower frees its contacts one by one
MOST_PLAIN_STEPS = 12  # in a row that free or bind no row: Newton's method should need three
STEPS_TO_CONVERGE = 2  # after so many of those, an error that grows means that it has failed
AT_BOUND = 1e-9  # of a step or a bound: an impulse this near to its bound is at it
STALE_COMPLIANCE = 0.01  # a smaller change in a compliance slows Newton's method too little to mind
MOST_FACTOR_WORK = 150_000  # multiplications in a factor: sweeps are far quicker beyond that,
MOST_FACTOR_WORK_A_ROW = 20  # with so many more for each row, so that no rope is ever iterative
DEGREE_STEPS = 4  # the degree that may be eliminated grows by 1/this in a pass: few passes are made
PILE_ROWS, PILE_RATIO = 64, 4  # a pile has more contact rows, and this many rows for each joint's
PILE_SIDES = 8  # or else more contacts than this on the sides of solid links, as a heaped rope has
PILE_NEWTON_ROUNDS = 6  # a pile that needs more is still moving
FREE_BACKOFF = 8  # up to this, Newton's method is tried on a pile in every solve: four failures
MOST_BACKOFF = 400  # solves: so that a pile that has come to rest is soon solved exactly
PILE_SWEEPS, NET_SWEEPS = 4, 2  # in a solve: the next substep goes on from where they end
INTERLEAVED = 4  # runs of contacts that take turns in a sweep: enough to keep a processor busy
LARGE_NET_ROWS = 2000  # a net with so many gets one sweep, to keep real time
THOROUGH_SWEEPS = 64  # for the forces, which have no next substep; and for a pile, at most,
ROUGH_SWEEP = 1e-2  # m/s: while they change a rate by more than this, which would make overlaps
SWEEP_OVERLAP = 1e-5  # m: if the last still changes a move by more, the substep is too long,
PILE_OVERLAP = 3e-5  # m: or this in a pile, whose next substeps take much of it back
SWEEP_ERROR = 2e-6  # m/s: a sweep that changes no rate by more is the last of an approximate solve
FRICTION_ROUNDS = 24  # after these, friction keeps the bounds that it has, so that a solve ends
UNDAMPED_FRICTION_ROUNDS = 6  # after these, a bound moves by halves
FRICTION_ERROR = 1e-6  # of the largest bound: one that is out by less is up to date
SLIP = 2e-6  # m/s: a contact that is slower than this sticks
STILL = 1e-3  # m/s: a contact that bears a force, and is slower, only shows the sweeps' error

# Projection (accurate/projection.py). A violation is a strain, or metres, or tens of radians.

ANGLE_SCALE = 10  # radians that count as a violation of 1: 0.01 radians is as bad as 0.1%
LEAST_STRAIN_LENGTH = 1e-3  # m: a shorter link's strain is taken over this, or none could pass
NO_VIOLATION = 1e-9  # a smaller one is round-off
JOINT_VIOLATION = 1e-5  # that Newton's method may leave: a larger one came from outside
CONTACT_VIOLATION = 1e-4  # likewise: the errors of a turning box add up, as no substep undoes them
NET_VIOLATION, PILE_VIOLATION = 0.02, 5e-4  # likewise for sweeps: in a joint, and in a contact
PROJECTION_ROUNDS = 16  # at most: what is still out then cannot fit
PROJECTION_MARGIN = 0.02  # m: a contact this far off already has a row, since moves are long
PROJECTION_COMPLIANCE = 1e-6  # of a row's inverse effective mass, at first: nearly Newton's step
FALLBACK_COMPLIANCE = 1e-2  # likewise, for parts that are known to be in trouble
LEVENBERG_FACTOR = 100  # by which that grows after a round that made the fit worse
LEAST_PROGRESS = 1e-6  # of the sum of squares: a round that gains less is the last
HELD_INVERSE_MASS = 0.01  # 1/kg of the held point, where others have 1: it stays with the hand

# What is promised (accurate/accuracy.py). docs/methods.md gives these to the user.

MOST_VIOLATION = 1e-3  # a frame that leaves a larger one is inaccurate
ENERGY_ERROR = 1e-2  # of an island's kinetic energy: so is one that loses or makes more,
NET_ENERGY_ERROR = 2e-4  # or so much in a large net, whose losses go on in every frame
MOST_NET_SUBSTEPS = 128  # in a frame, up to which such a net tries again with twice as many
LEAST_KINETIC = 0.1  # of mass × the usual squared speed, added so that what is at rest can pass
HEAT_ERROR = 0.05  # of the heat and the work, which are counted only to second order

# Guides and one-sided springs (accurate/constraints/guide.py and accurate/plan.py)

GUIDE_ROUNDS = 12  # of Newton's method for the nearest place on a curve: a substep needs three
OFF_GUIDE = 0.02  # m from where it was on its curve: it was moved there, and may be at any place
ONE_SIDED_REFINEMENT = 4  # times as many substeps: the energy is in error where the spring engages

# Forces on demand (accurate/reactions.py)

FORCE_ERROR, NET_FORCE_ERROR = 1e-10, 1e-4  # of the largest acceleration: Newton's, and sweeps'
LEAST_ACCELERATION = 1e-3  # m/s² in place of that largest, so that a solve ends with no gravity too
RESTING_GAP = 1e-6  # m: a contact with a smaller gap can bear a force,
LOADED_GAP = 1e-4  # m: or with this, if it bore one in the last substep

# The hand (accurate/forces.py, accuracy.py and solver.py). A small scale does not weaken it.

HAND_FREQUENCY = 30.0  # rad/s of its critically damped spring: it follows within a few frames
HAND_STABLE_SPRING = 0.25  # (frequency × substep)², at most: the kick is explicit,
HAND_STABLE_DAMPER = 0.75  # and so is that of its damper: rate × substep, at most
HAND_STRENGTH = 120.0  # m/s² that it can give besides bearing the weight: more would tear links,
HAND_LOAD = 20.0  # to so many times the held point's mass
HELD_SPEED = 25.0  # m/s for the island in the hand, or a shaken rope would crack like a whip
POSE_STRIDES = 18  # towards the hand in one paused drag, so that the rest has time to follow
STRIDES_A_WIDTH = 40  # so many cross the room: a longer one could jump over an obstacle
POSE_MOVE = 5e-3  # of a stride: what a paused drag moves farther is left at rest

# Added forces and drives (accurate/added_forces.py, paths.py and accurate/pins.py)

FORCE_PHASE_SQUARED = 0.002  # radians² of a force's oscillation in a part: its frequency to 0.1%
KICK_ERROR = 1e-3  # of a point's speed, that a sudden change in a force may cost in a part,
USUAL_SPEED = 1  # m/s added to that speed, so that a point at rest can pass
NO_KICK = 1e-5  # m/s: a smaller error in a part does not matter
SAME_JUMP = 0.1  # a second difference that changes by less with twice the parts is a jump
MOST_PARTS = 8192  # of a frame: a force that needs more is refused, in about a second
MOST_FORCE_SAMPLES = 4_000_000  # parts × points × forces, which are all held in memory
STRONGEST = 1e30  # N, fixed: a force that is not under this counts as infinite
LEAST_PATH_STEPS = 3  # between a frame's samples of a path: a cubic needs four
PATH_PHASE = 0.2  # radians of a path's shaking between two samples: a cubic then follows it
PATH_MOMENT = 5e-5  # s between the samples for a path's acceleration: less would be round-off
PATH_DIFFERENCE = 2e-4  # of the time between samples: the step that gives a pin's velocity

# In place of zero or of infinity, where that would divide by zero or hide round-off. Fixed.

NO_DISTANCE, NO_LENGTH = 1e-9, 1e-12  # m: round-off in a place; in a length
NO_AREA, NO_SQUARE = 1e-12, 1e-30  # m²: added to a squared arm; to a piece's squared length
NO_ANGLE = 1e-9  # radians
NO_ENERGY = 1e-300  # J
NO_SPECIFIC_ENERGY = 1e-20  # J/kg
NO_DECAY = 1e-99  # of a speed, when drag leaves none of it
LENGTH_ROUND_OFF = 1e-9  # of a length
IMMOVABLE = 1e-30  # 1/kg: the inverse effective mass of a row that can move nothing
UNBOUNDED = 1e300  # N·s or m
OVERWHELMING = 1e30  # times a sliding contact's rate: a bias that no friction can undo
BLOWN_UP = 1e100  # m/s: an error that no further step can mend
SPARE_ROWS = 16  # that the tables begin with, besides the joints': a small world never outgrows it
