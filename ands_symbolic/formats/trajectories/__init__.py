"""Sampled trajectories, from CSV files or from arrays.

A file passes through ``rows`` (text to cells), ``table`` (the role of each row), ``headings``
(the role of each column) and ``cells`` (numbers). ``csv_file`` joins those steps.
"""

from .data import TIME, Array, Skipped, Trajectories
from .reading import read_trajectories

__all__ = ["TIME", "Array", "Skipped", "Trajectories", "read_trajectories"]
