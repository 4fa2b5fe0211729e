"""The studies: functions from a prepared dataset and settings to rows of results."""
