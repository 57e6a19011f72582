"""Questions on the open set of Proposition 4.6, on any linear part, and on logistic units."""

from ands_symbolic.proofs.questions.asking import blanks

QUESTIONS = {
    ("columns-differ", "half"): blanks(
        "Two columns have 1 and 6 in the same place. How far must each entry move, by the same "
        "amount d, for them to meet?",
        "1 + d = 6 - d",
        "d",
        ("5/2", "(6 - 1)/2"),
        "Both entries move.",
        ("5", "That is the whole distance. Each entry need only go half of the way."),
    ),
    ("rows-differ", "by-the-slopes"): blanks(
        "The functions 1 + 2x and 1 + 9x have the same bias. How far must each slope move for "
        "them to become one function?",
        "1 + (2 + d)*x = 1 + (9 - d)*x",
        "d",
        ("7/2", "(9 - 2)/2"),
        "Compare the coefficients of x.",
        ("0", "The biases agree already, but the slopes do not."),
    ),
    ("small-changes", "margins"): blanks(
        "The functions 5x and -4x are far from equal. How far must each slope move for them to "
        "become opposite?",
        "(5 - d)*x = -(-4 - d)*x",
        "d",
        ("1/2", "(5 - 4)/2"),
        "Compare the first with the opposite of the second.",
        ("9/2", "That is the margin against being equal. The one against being opposite is less."),
    ),
    ("common-margin", "least"): blanks(
        "The slope 3 is to stay clear of the slopes 10 and -4 and of their opposites, while all "
        "move. The nearest of the four decides. Find the margin d.",
        "3 + d = 4 - d",
        "d",
        ("1/2", "(4 - 3)/2"),
        "The nearest is 4, the opposite of -4.",
        ("7/2", "That serves against 10 and -4. The common margin is the smallest one."),
    ),
    ("units-survive", "not-visible"): blanks(
        "A hidden unit has the argument 3x. By how much must its slope fall to break condition C?",
        "tanh((3 - d)*x) = tanh(x)",
        "d",
        ("2", "3 - 1"),
        "The argument x of the visible unit is no weight, and does not move.",
        ("1", "Only one of the two slopes can move, so it has to go the whole way."),
    ),
    ("open-set", "conclusion"): blanks(
        "The reducible set is not open. Two units with the argument 2x are copies. Add 1/100 to "
        "one slope: by what multiple of x do the arguments now differ?",
        "(2 + 1/100)*x - 2*x = d*x",
        "d",
        ("1/100", "10^-2"),
        "Subtract the slopes.",
        ("0", "Condition D is exact. Any change of one slope, however small, parts the copies."),
    ),
    ("bounded-sums", "sum"): blanks(
        "The sum 2 tanh(x) - 5 tanh(-x) is one multiple of tanh(x). Find it, and see that the "
        "sizes of the weights must be added to get a bound.",
        "2*tanh(x) - 5*tanh(-x) = B*tanh(x)",
        "B",
        ("7", "2 + 5"),
        "tanh is odd.",
        ("-3", "The sign of the argument cancels that of the weight."),
    ),
    ("linear-part", "far-out"): blanks(
        "Two fields have the linear parts -x and -x/2. All their other terms can make up a "
        "difference of at most 6. At which x > 0 do the linear parts differ by 7?",
        "-t/2 - (-t) = 7",
        "t",
        ("14", "7/(1/2)"),
        "The difference of the linear parts grows with x.",
        ("7", "There they differ by only 7/2."),
    ),
    ("any-linear-part", "equivalence"): blanks(
        "A field without the usual leak has its unit flipped. Find the new linear part and weight.",
        "3*x + 2*tanh(5*x - 1) = d*x + w*tanh(1 - 5*x)",
        "d w",
        ("3, -2", "w = -2, d = 3"),
        "A symmetry acts on the units alone.",
        ("-3, -2", "The field fixes its linear part, so no symmetry changes that."),
    ),
    ("logistic-sums", "one-more"): blanks(
        "Write a logistic term as a tanh term and a constant.",
        "6/(1 + exp(-2*x)) = w*tanh(x) + b",
        "w b",
        ("3, 3", "b = 6/2, w = 6/2"),
        "Put x = 0 to find b.",
        ("6, 3", "tanh ranges over twice as much as the logistic function, so w is halved."),
    ),
    ("rescaled-lists", "longer"): blanks(
        "Rescale the argument 4 + 6x by ρ = 1/2 and c = 1. The result b + a y is half the old "
        "argument at x = 2y.",
        "(4 + 6*(2*y))/2 = b + a*y",
        "b a",
        ("2, 6", "a = 6, b = 4/2"),
        "ρ acts on the bias, and c on the slope.",
        ("2, 3", "Halving the argument and doubling the point cancel in the slope."),
    ),
    ("assembling", "conclusion"): blanks(
        "Split this field, less its linear part, into the bias b, the weight v of the visible "
        "unit and the weight w of a hidden unit.",
        "4*tanh(2*x) + 1 - 3*tanh(-x) = b + v*tanh(x) + w*tanh(2*x)",
        "b v w",
        ("1, 3, 4", "w = 4, v = 3, b = 1"),
        "The visible unit has the argument x.",
        ("1, -3, 4", "The term is written with -x, and tanh is odd."),
    ),
    ("twins-exist", "is-one"): blanks(
        "Find the weight and the bias of the logistic model whose twin is 5 tanh(y) + 1.",
        "w/(1 + exp(-2*y)) + b = 5*tanh(y) + 1",
        "w b",
        ("10, -4", "b = 1 - 5, w = 2*5"),
        "Double the weight, and then put y = 0.",
        ("10, 1", "The logistic unit sends half its weight at 0, which the bias must take off."),
    ),
    ("tanh-twin", "field"): blanks(
        "Write the logistic field -x + 8 logistic(x) at x = 2y, as the tanh field of its twin.",
        "-2*y + 8/(1 + exp(-2*y)) = d*y + w*tanh(y) + b",
        "d w b",
        ("-2, 4, 4", "b = 8/2, w = 8/2, d = -2"),
        "Half of the weight goes into the bias.",
        ("-1, 4, 4", "The point is doubled, so the linear part is too."),
    ),
    ("logistic-units", "equivalence"): blanks(
        "Change the sign of a logistic unit's argument. Find the weight and the bias that keep "
        "the field.",
        "3/(1 + exp(-x)) + 1 = w/(1 + exp(x)) + b",
        "w b",
        ("-3, 4", "b = 1 + 3, w = -3"),
        "logistic(x) + logistic(-x) = 1.",
        ("-3, 1", "That would be right for tanh. Here the old weight also goes into the bias."),
    ),
    ("logistic-as-tanh", "conclusion"): blanks(
        "Write a visible logistic unit with tanh. The argument x/2 makes it a hidden unit.",
        "10/(1 + exp(-x)) - 2 = w*tanh(x/2) + b",
        "w b",
        ("5, 3", "b = 5 - 2, w = 10/2"),
        "Put x = 0 to find b.",
        ("5, -2", "Half of the weight goes into the bias."),
    ),
}
