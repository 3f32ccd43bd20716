"""Ready-made models. All but Race are Worlds with parameters, as a student could write."""
