"""The questions of the tutor, keyed by statement and step."""
