"""What the proofs may use without proof: definitions, background and citations."""
