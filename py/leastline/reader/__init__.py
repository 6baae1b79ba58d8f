"""Read a text or a file into a table. `pipeline` runs the stages, and docs/reading.md describes them."""
