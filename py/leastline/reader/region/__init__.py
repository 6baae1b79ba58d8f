"""Find the first and last row of the table, its header, and its summary rows."""
