"""Re-checks certificates. Imports nothing from the layers that search for them."""
