"""The expression tree, with its parser, evaluators, derivative and renderer."""
