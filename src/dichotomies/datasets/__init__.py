"""The catalogue, downloads, folds and encoding."""
