"""The floating-point search behind ``learn``. Nothing here decides anything."""
