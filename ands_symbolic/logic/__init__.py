"""Statements, steps, and the small kernel that computes their status."""
