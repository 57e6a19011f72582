"""Fit a change of coordinates and time under which two fields are close. Nothing here proves.

- ``descent``: how far apart the fields are under many changes at once, and steps downhill.
- ``starts``: changes worth starting from, found by what no change alters.
- ``search``: rounds of both, and the exact change at the end.
"""
