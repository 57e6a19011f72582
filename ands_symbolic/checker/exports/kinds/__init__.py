"""One module for each kind of certificate that has exports. It is named as its checker is.

A module has the functions ``python``, ``rocq`` and ``latex``. Each takes a certificate that has
been checked and a ``Script``, ``RocqFile`` or ``Paragraph`` to fill, or raises ``Undecided``.
"""
