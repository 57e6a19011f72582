"""Chapters 4 and 5: symmetry, irreducibility, reduction, canonical form, equivalence."""
