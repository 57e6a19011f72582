"""Tempting claims that are false, each with an exact witness that hypothesis finds."""
