"""The thesis, one module a statement."""
