"""What a view knows and does, with no widgets. Start at session.py."""
