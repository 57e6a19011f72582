"""One language of claims over the public questions. docs/methods/claims.md has the method."""
