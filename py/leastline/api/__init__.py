"""The public Python API: `fit`, `read`, and the objects that they return."""

from .data import Data
from .fit_function import fit
from .result import Result
from .sources import read

__all__ = ["Data", "Result", "fit", "read"]
