"""Parse cells as numbers, dates and durations, in a format that is already known."""
