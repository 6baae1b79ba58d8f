"""The browser application: it handles events and writes to the DOM and the canvas."""
