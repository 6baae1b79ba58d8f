"""Fits and their statistics, as numbers and typed diagnostics. It does not depend on documents."""
