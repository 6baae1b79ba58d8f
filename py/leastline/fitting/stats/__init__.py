"""Statistics of a fit. docs/statistics.md gives each formula."""
