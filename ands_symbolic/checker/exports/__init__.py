"""Proofs that stand alone: a checked certificate as a SymPy script, a Rocq file or a paragraph.

``files`` is the way in. ``script``, ``rocq_file`` and ``paragraph`` each know one language and no
kind of certificate; each module of ``kinds`` knows one kind, in all three languages.
"""
