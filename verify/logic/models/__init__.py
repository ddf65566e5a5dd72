"""Models: values for the objects of a statement, the one evaluator, and the search for a model."""

from verify.logic.models.finite import Finite
from verify.logic.models.model import Model, evaluate
from verify.logic.models.search import find_model

__all__ = ["Finite", "Model", "evaluate", "find_model"]
