"""Erratum 1: the order of the factors of γ in the proof of Proposition 4.4."""

from ands_symbolic.claims.subjects import WrittenModel
from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.printed import EXAMPLE_3, EXAMPLE_3_TILDE, stated

WRONG = WrittenModel("1, 3, 2, 1", "-1, 3; -1, -2", "tau", "nu")

STATEMENT = Statement(
    id="erratum-1",
    title="Flip first, then relabel",
    says="The proof of Proposition 4.4 ends with a γ that relabels the hidden units and then "
    "changes signs by their old labels. On Example 3 that γ does not send μ to μ̃. Change "
    "the signs first, and it does. The proposition itself stands.",
    section="4.4",
    repairs="prop-4.4",
    steps=(
        stated(
            "map",
            "hidden(mu, x) == (2x + 1, 3x - 1)",
            "Take the two networks of Example 3.",
            EXAMPLE_3,
        ),
        stated(
            "map-tilde",
            "hidden(mu_tilde, x) == (-3x + 1, 2x + 1)",
            "Unit 1 of μ is unit 2 of μ̃, and unit 2 of μ is the negative of unit 1 of μ̃. In "
            "the proof's notation, σ exchanges 1 and 2, ρ_1 = 1 and ρ_2 = -1.",
            EXAMPLE_3_TILDE,
        ),
    ),
    conclusions=(
        stated(
            "as-printed",
            "apply(compose(theta(2), sigma(1, 2)), mu) == nu and equivalent(mu, nu)",
            "This is the printed γ. After the exchange, the label 2 belongs to the wrong unit.",
            EXAMPLE_3,
            WRONG,
        ),
        stated(
            "counterexample",
            "nu != mu_tilde and equivalent(nu, mu_tilde)",
            "So γ(μ) is another point of the orbit, and not μ̃.",
            WRONG,
            EXAMPLE_3_TILDE,
        ),
        stated(
            "repair",
            "apply(compose(sigma(1, 2), theta(2)), mu) == mu_tilde and equivalent(mu, mu_tilde)",
            "Change the sign of unit 2 while it still has that label, and μ̃ comes out.",
            EXAMPLE_3,
            EXAMPLE_3_TILDE,
        ),
    ),
    notes=("The repair is used, for all sizes, in the proof of Proposition 4.4.",),
)
