"""Certified integration in up to three variables, and under a Gaussian in any number."""

from verify.engine.quadrature.interface import expect, integrate

__all__ = ["expect", "integrate"]
