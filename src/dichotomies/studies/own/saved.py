"""Pickles of version 0.2 look for this class here."""

from dichotomies.models.table_classifier import TableClassifier

__all__ = ["TableClassifier"]
