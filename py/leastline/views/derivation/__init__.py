"""The step-by-step derivation of a fit, with the user's numbers."""
