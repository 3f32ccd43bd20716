"""Points and links: the World, its structure and its two solvers."""
