"""Infer a column's type and format from its cells and its name."""
