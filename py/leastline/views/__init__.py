"""Text, tables and figures for a fit. Each view is a pure function of an analysis."""
