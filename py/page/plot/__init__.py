"""The main plot, its equation, the controls around it, and its pointer and keyboard input."""
