"""Worlds with parameters. Each is a short subclass that uses only what a student could."""
