"""The rungs on which a student learns to prove. Each is made from a statement's own proof."""
