"""Claim files: Markdown with models, claims and proofs, read, checked and published."""
