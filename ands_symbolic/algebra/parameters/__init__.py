"""Sets of parameter values: split into cases, solved exactly, and decided with z3's help."""
