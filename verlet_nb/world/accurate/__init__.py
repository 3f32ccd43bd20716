"""The solver that keeps energy and lengths. Start at `step.py`."""
