"""The functions behind the rows of ``claims.table``."""
