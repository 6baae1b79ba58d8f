"""The serialization format of links, saved files and browser storage, defined in docs/link-format.md."""
