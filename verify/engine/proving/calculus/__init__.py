"""Proofs that reduce the sign of a function to the signs of simpler ones, above all of its derivatives."""
