"""Each kind of constraint writes gaps, gradients and bounds into rows. `rows.py` explains a row."""
