"""Ways to choose the tree over the classes."""

MAX_OPTIMAL_CLASSES = 16  # its bounds take 4 × 3¹⁶ bytes. It stands here for the Snakefile
