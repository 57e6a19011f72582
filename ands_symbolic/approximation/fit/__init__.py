"""The floating-point fits behind ``approximate`` and ``compress``. Nothing here is trusted."""
