"""Trees of classes against flat models, on text and on hundreds of classes."""
