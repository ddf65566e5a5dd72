"""Enclosures of an integral that hold for every value of its parameters in a box."""
