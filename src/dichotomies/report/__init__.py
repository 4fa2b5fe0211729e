"""Tables, figures, verdicts and the report, all made from stored results."""
