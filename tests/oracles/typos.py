"""Text as a slip of the hand, or an extreme number, would leave it."""

import re

NUMBERS = (
    *("0", "-1", "2", "1/3", "1/0", "nan", "inf", "1e30", "1e308", "1e-400", "2^63", "9" * 5000),
    *("pi", "sqrt(2)", "sqrt(-1)", "log(0)", "exp(exp(30))", "exp(-exp(30))", "a", "t", "٣"),
)
MARKUP = "<zz>"
"""No page of ours has this tag."""
_STRAYS = (*"()[]{},:;=<>+-*/^'\"\\#$_.`\n\t ", "\x1b[2J", "\u202e", "−", MARKUP)
_TOKEN = re.compile(r"\d+\.?\d*|\w+|\s+|.")


def mistyped(text, rng):
    """With one number, word or sign changed, dropped, added or repeated."""
    tokens = _TOKEN.findall(text)
    numbers = [k for k, token in enumerate(tokens) if token[0].isdigit()]
    if numbers and rng.random() < 0.5:
        tokens[rng.choice(numbers)] = rng.choice(NUMBERS)
    else:
        k = rng.randrange(len(tokens))
        old = tokens[k]
        tokens[k] = rng.choice(
            ["", old * 2, old * 70, old + rng.choice(_STRAYS), rng.choice(tokens)]
        )
    return "".join(tokens)
