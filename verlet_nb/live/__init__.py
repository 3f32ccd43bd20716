"""The live view. `session/` holds what it knows; the rest shows that, with widgets."""
