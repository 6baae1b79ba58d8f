"""Results as titled tables, shared by the page, the command and the CSV export."""
