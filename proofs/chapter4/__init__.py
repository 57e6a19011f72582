"""Chapter 4: which representations give the same A-NDS."""
