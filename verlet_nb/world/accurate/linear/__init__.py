"""Find the impulses of the rows. This changes only impulses and velocities. Start at `solve.py`."""
