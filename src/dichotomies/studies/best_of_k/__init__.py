"""Best-of-K against random pairs."""
