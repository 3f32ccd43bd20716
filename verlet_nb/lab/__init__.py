"""The lab bench: record, measure, sweep, save and load. None of it needs a browser."""
