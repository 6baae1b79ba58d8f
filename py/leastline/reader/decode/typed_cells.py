"""The notation that distinguishes a workbook's numeric cells from its text cells."""

# Replaces the decimal point of a numeric cell, so that the cell has one reading in every locale and is
# no evidence for the decimal separator of text cells.
TYPED_POINT = "\x01"
