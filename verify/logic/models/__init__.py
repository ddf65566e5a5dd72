"""Models: values for the objects of a statement, the one evaluator, and the search for a model."""

from verify.logic.models.finding import find_model
from verify.logic.models.finite import Copies, Finite
from verify.logic.models.model import Model, enclosures, evaluate

__all__ = ["Copies", "Finite", "Model", "enclosures", "evaluate", "find_model"]
