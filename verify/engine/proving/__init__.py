"""Deciding inequalities and identities under hypotheses."""

from verify.engine.proving.decision import Decision, follows, prove

__all__ = ["Decision", "follows", "prove"]
