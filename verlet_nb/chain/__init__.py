"""The joint chain: segments that follow a target, with no masses and no forces."""
