"""Data import: pastes, files and examples, the column pickers, and the report on how the data was read."""
