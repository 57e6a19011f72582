"""Our own statements: chapters 4 and 5 for any linear part, and for logistic units."""

OURS = "This statement and its proof are ours. The thesis has one τ, and from chapter 4 on, tanh."
OURS_IN_COORDINATES = "This statement and its proof are ours. The thesis never changes coordinates."
