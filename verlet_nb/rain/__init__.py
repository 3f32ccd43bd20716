"""Raindrops on a window: how they move, how they merge, and how they look."""
