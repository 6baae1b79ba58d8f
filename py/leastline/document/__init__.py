"""The document: a table with its settings, the operations on it, and its analysis."""
