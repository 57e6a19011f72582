"""Chapter 5: one representation for each A-NDS."""
