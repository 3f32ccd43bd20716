"""The game solver, after verlet-js. Start at `relaxation.advance`."""
