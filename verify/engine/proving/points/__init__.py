"""Looking for points of a system: counterexamples, examples and worst cases."""
