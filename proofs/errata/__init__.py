"""What is wrong in the thesis as printed, and the repairs."""
