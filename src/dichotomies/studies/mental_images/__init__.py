"""Hierarchies from mental images."""
