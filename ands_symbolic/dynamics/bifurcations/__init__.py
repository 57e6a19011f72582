"""How the equilibria change with one parameter. The proofs are in ``fields/families``."""
