"""Lemmas and proofs as a mathematician writes them. Nothing here is trusted but the reading."""
