"""The solver that keeps energy and lengths. Start at `substeps.py`."""
