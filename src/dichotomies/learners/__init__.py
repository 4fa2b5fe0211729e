"""Binary learners for the nodes of a dichotomy, each bound to one training set."""
