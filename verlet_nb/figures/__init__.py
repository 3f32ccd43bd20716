"""Matplotlib: stills, plots and animations."""
