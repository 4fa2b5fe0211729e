"""From a source or a file to training and test matrices."""
