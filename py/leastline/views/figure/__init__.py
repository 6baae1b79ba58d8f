"""Figure layout as plain marks, which the canvas painter and the SVG renderer draw."""
