"""Theorem 3.6 at work: models that are proved close to a field, or to its flow."""
