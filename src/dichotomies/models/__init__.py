"""Saving a model, loading it, and predicting from a file."""
