"""The `verlet-nb` command, its check of the machine, and compiling ahead of time."""

from .command import main

__all__ = ["main"]
