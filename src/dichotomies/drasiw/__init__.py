"""DRASiW, a weightless neural network, and the hierarchy that its mental images suggest."""
