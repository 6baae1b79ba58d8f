"""The immutable table: named columns, stored in blocks of rows that successive versions share."""
