"""The search for a counterexample: floating point proposes, and only the exact evaluator accepts."""

from verify.logic.refuting.attacking import Attack, attack

__all__ = ["Attack", "attack"]
