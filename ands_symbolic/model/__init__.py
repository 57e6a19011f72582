"""The data types: representations, pairs, activations and verdicts."""
