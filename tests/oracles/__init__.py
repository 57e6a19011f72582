"""Independent methods, and shared inputs, that tests compare the product with."""
