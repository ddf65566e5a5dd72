"""The statements of the axioms, by subject."""
