"""Find how the lines of a text split into cells, and split them."""
