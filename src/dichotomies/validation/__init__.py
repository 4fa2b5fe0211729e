"""Checks of the rows and labels that a classifier is given."""
