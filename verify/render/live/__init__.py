"""Pages that run the engine in the reader's browser."""
