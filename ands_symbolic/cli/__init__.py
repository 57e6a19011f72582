"""Arguments in, text or JSON out. The top layer, and the only one that prints."""
