"""What turns the answers of several trees into probabilities."""
