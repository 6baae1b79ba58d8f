"""Choose the default x, y and uncertainties from the columns' names and types."""
