"""Questions on changes of coordinates and time."""

from ands_symbolic.proofs.questions.asking import blanks

QUESTIONS = {
    ("composed-sums", "one-more"): blanks(
        "Take the term 4 tanh(1 + 2y) at y = 3x + 5, and multiply it by 1/2. Write the result as "
        "w tanh(c + ax), with a > 0.",
        "(1/2)*4*tanh(1 + 2*(3*x + 5)) = w*tanh(c + a*x)",
        "w c a",
        ("2, 11, 6", "a = 2*3, c = 1 + 2*5, w = 4/2"),
        "The new bias is the old argument at the shift 5.",
        ("2, 1, 6", "The shift goes into the bias of the unit."),
    ),
    ("same-terms", "compared"): blanks(
        "These two fields are equal. Find the linear part, the weights and the constant.",
        "-x + 3*tanh(2*x - 1) + 5*tanh(x) + 7 = d*x + u*tanh(x) + w*tanh(1 - 2*x) + b",
        "d u w b",
        ("-1, 5, -3, 7", "b = 7, w = -3, u = 5, d = -1"),
        "Pair each term with the one whose argument is equal or opposite.",
        ("-1, 5, 3, 7", "The partner has the opposite argument, so it has the opposite weight."),
    ),
    ("composed-functions", "there-and-back"): blanks(
        "The change takes x to 2x + 6. Find the change back, from y to my + v.",
        "2*(m*y + v) + 6 = y",
        "m v",
        ("1/2, -3", "v = -6/2, m = 1/2"),
        "Take off the shift first, and then divide.",
        ("1/2, -6", "The shift is divided too."),
    ),
    ("change-of-coordinates", "affine-parts"): blanks(
        "The change y = 2x + 1, with s = 3, carries the field -x + 4 to dy + b. Find d and b.",
        "d*(2*x + 1) + b = 3*2*(-x + 4)",
        "d b",
        ("-3, 27", "b = 24 + 3, d = -3"),
        "Compare the coefficients of x first, and then the constants.",
        ("-3, 24", "The new linear part acts on the shift too, and b must make up for that."),
    ),
    ("change-of-coordinates", "units-match"): blanks(
        "The same change carries the unit 5 tanh(4x + 2) to a unit with the argument -2y. Find "
        "its weight.",
        "w*tanh(-2*(2*x + 1)) = 3*2*5*tanh(4*x + 2)",
        "w",
        ("-30", "-3*2*5"),
        "The weight is multiplied by s, by M, and by the sign between the arguments.",
        ("30", "At y = 2x + 1 the argument is the opposite of 4x + 2, so the sign is -1."),
    ),
    ("pruned-lists", "nothing"): blanks(
        "A term with the weight 0 needs no partner. Find the weights on the right.",
        "2*tanh(3*x) = u*tanh(x) + w*tanh(3*x)",
        "u w",
        ("0, 2", "w = 2, u = 0"),
        "No term on the left has the argument x.",
        ("2, 0", "Terms are paired by their arguments, and not by their places."),
    ),
    ("unit-lists", "logistic"): blanks(
        "These two logistic units make a pruned list of one tanh term. Find it, and the constant.",
        "6/(1 + exp(-2*x)) + 2/(1 + exp(2*x)) = w*tanh(x) + b",
        "w b",
        ("2, 4", "b = 3 + 1, w = 3 - 1"),
        "Write each with tanh, and merge the opposite arguments.",
        ("4, 4", "The second unit has the opposite argument, so its weight is subtracted."),
    ),
    ("carried-powers", "conclusion"): blanks(
        "In one state, let D = -2, M = 5 and s = 3, so that D₁ = -6. By what factor does D₁²M "
        "exceed MD²?",
        "(-6)^2*5 = c*5*(-2)^2",
        "c",
        ("9", "3^2"),
        "Each factor D₁ that passes M leaves a factor s.",
        ("3", "There are two factors D₁, and each leaves one s."),
    ),
    ("change-invariants", "diagonal"): blanks(
        "A change carries 5 tanh(4x + 2) to -30 tanh(-2y). Find s from the products of slope and "
        "weight, without knowing M.",
        "(-2)*(-30) = s*4*5",
        "s",
        ("3", "60/20"),
        "M divides the slope and multiplies the weight, and the sign is in both.",
        ("-6", "That is the ratio of the weights, which holds M and the sign as well."),
    ),
    ("change-is-fixed", "conclusion"): blanks(
        "The unit with the argument 4x + 2 is matched, with the sign -1, to one with the argument "
        "6 - 2y. Find the change y = mx + v.",
        "6 - 2*(m*x + v) = -(4*x + 2)",
        "m v",
        ("2, 4", "v = 8/2, m = 4/2"),
        "The slopes give m, and then the biases give v.",
        ("-2, 2", "That is the change for the sign 1."),
    ),
}
