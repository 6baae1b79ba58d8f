"""The one interface to a source's cells, and the adapters for formats other than delimited text."""
