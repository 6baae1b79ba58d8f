"""The page's state and the actions that change it. This package does not use the DOM."""
