"""The table of metrics, the empty rule, scoring and explanations."""
