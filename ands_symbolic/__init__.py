"""Exact reasoning about affine neural dynamical systems (Kimura, 2000).

The public names are listed in ``__init__.pyi``. Each is imported on first use, so that a
question of algebra does not pay for SciPy, z3 or matplotlib.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
