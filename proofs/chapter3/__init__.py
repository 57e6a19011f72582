"""Chapter 3: networks that produce dynamical systems."""
