"""Fit a model to measurements: match them, search for the best values, and judge the result."""
