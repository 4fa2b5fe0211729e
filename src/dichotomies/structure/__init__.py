"""Ways to choose the tree over the classes."""
