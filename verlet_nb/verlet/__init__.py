"""Points and links: the World, its two solvers, its builders and its scenes."""
