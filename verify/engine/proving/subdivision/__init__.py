"""Proofs by cutting a box into cells, on each of which balls or calculus settle a sign."""
