"""The models. Each model's module has a `fit_model(points, options)`, and `registry.py` lists them."""
