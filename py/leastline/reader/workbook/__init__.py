"""Parsers for xlsx, xls and ods workbooks. `loader.load_sheet` is the entry point."""
