"""What the search for a periodic orbit and its checker share."""
