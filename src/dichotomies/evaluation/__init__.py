"""Methods, metrics, folds and rankings, for every study."""
