"""Claims about particular networks and numbers, as plain data that the exact engine decides."""
