"""How far each heuristic is from the tree with the least training loss."""
