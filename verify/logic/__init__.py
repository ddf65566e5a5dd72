"""Statements about laws, vectors and functions, and the kernel that checks their proofs."""
