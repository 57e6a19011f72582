"""What pictures show, and how they look."""
