"""What the classifiers are made of."""
