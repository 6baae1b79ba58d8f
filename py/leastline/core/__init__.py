"""Errors, limits, tasks, rational arithmetic, number and time formats, units and options."""
