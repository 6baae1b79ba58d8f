"""The panels beside the plot. Each is imported when first opened, and has a coroutine `render_panel`."""
