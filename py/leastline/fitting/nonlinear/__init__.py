"""Least squares for any formula, without starting values. README.md describes the method."""
