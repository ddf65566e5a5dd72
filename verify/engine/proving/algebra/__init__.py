"""Proofs by z3: a system becomes polynomial or linear arithmetic, and goes to the solver."""
