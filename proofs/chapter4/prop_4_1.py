"""Proposition 4.1: the structure of the group, with the repair of Erratum 5."""

from ands_symbolic.logic.statements import Statement
from ands_symbolic.proofs.writing import choose, compute, deduce, given

ORDER = "power(2, d) * factorial(d)"


def _element(number: str, of: str) -> str:
    return f"flips(nth_subset(d, {number}))(relabel(nth_permutation(d, {number}))({of}))"


def _acts_as(number: str) -> str:
    return f"forall(mu, implies(r(mu) == d, gamma(mu) == {_element(number, 'mu')}))"


STATEMENT = Statement(
    id="prop-4.1",
    title="The group of symmetries",
    says="Each θ_k is its own inverse, any two of them commute, and σ̃ ∘ θ_l = θ_σ(l) ∘ σ̃. The "
    "elements of the group correspond one to one to the pairs of a permutation and a set of "
    "hidden units to flip, so with d hidden units there are 2^d d! of them. For d ≥ 2 the "
    "group is not commutative.",
    section="4.2",
    order=20,
    fixed="d",
    hypotheses=given(count="d >= 0"),
    steps=(
        compute("twice", "forall(f, v, -(-f) == f and -(-v) == v)", "Two sign changes cancel."),
        compute(
            "entry",
            "forall(v, alpha, (-v)[alpha] == -v[alpha])",
            "To tell two transformations apart, we will look at one outgoing weight.",
        ),
        deduce(
            "tracer",
            """forall(sigma, lam, k in upto(d), alpha, implies(permutation(sigma, d),
                w(flips(lam)(relabel(sigma)(numbered(d))), sigma(k))[alpha]
                == (-k if lam(sigma(k)) == 1 else k)))""",
            "Give hidden unit k the outgoing weights k. Afterwards, these show where each unit "
            "went and whether it was flipped.",
            "entry; numbered-units[d=d]; relabelling[sigma=sigma, mu=numbered(d)]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(numbered(d))]; permutations",
        ),
        choose(
            "swap",
            "sigma9",
            "forall(k, sigma9(k) == (2 if k == 1 else 1 if k == 2 else k))",
            "The permutation that exchanges the first two hidden units.",
        ),
        deduce(
            "swap-permutes",
            "implies(d >= 2, permutation(sigma9, d))",
            "It needs two hidden units; for d = 1 the group is commutative (Erratum 5).",
            "swap; permutations",
        ),
        deduce(
            "orders-differ",
            """forall(alpha, implies(d >= 2,
                w(relabel(sigma9)(theta(1)(numbered(d))), 2)[alpha] == -1
                and w(theta(1)(relabel(sigma9)(numbered(d))), 2)[alpha] == 1))""",
            "Flipping unit 1 before the exchange, or after it, flips different units.",
            "swap; swap-permutes; entry; numbered-units[d=d]; sign-change[l=1]; "
            "relabelling[sigma=sigma9]",
        ),
        deduce(
            "then-form",
            """forall(gamma, sigma, lam, implies(symmetry(gamma, d), permutation(sigma, d), exists(
                gamma2, symmetry(gamma2, d) and forall(mu, implies(
                    r(gamma(mu)) == d, gamma2(mu) == flips(lam)(relabel(sigma)(gamma(mu))))))))""",
            "An element, then a relabelling, then sign changes, is a product of generators.",
            "count; generators/relabel[gamma=gamma, d=d, sigma=sigma]; composition; "
            "flip-products[gamma=compose(relabel(sigma), gamma), d=d, lam=lam, j=d]; "
            "relabelling[sigma=sigma]",
        ),
        deduce(
            "flipped-back",
            "forall(lam, mu, flips(lam)(flips(lam)(mu)) == mu)",
            "The same sign changes undo themselves.",
            "twice; sign-changes[lam=lam]; "
            "equal-representations[mu=flips(lam)(flips(lam)(mu)), nu=mu]",
        ),
        deduce(
            "inverse-permutes",
            """forall(sigma, implies(permutation(sigma, d), permutation(inverse(sigma, d), d)
                and forall(k in upto(d), inverse(sigma, d)(sigma(k)) == k)))""",
            "The inverse of a permutation is one too.",
            "inverses[sigma=sigma, d=d]; permutations",
        ),
        deduce(
            "labelled-back",
            """forall(sigma, mu, implies(permutation(sigma, d), r(mu) == d,
                relabel(inverse(sigma, d))(relabel(sigma)(mu)) == mu))""",
            "It gives the units their old labels back.",
            "inverse-permutes[sigma=sigma]; permutations[sigma=sigma, d=d]; "
            "relabelling[sigma=sigma, mu=mu]; "
            "relabelling[sigma=inverse(sigma, d), mu=relabel(sigma)(mu)]; "
            "equal-representations[mu=mu, nu=relabel(inverse(sigma, d))(relabel(sigma)(mu))]",
        ),
        deduce(
            "only-flips",
            """forall(lam, exists(gamma, symmetry(gamma, d)
                and forall(mu, implies(r(mu) == d, gamma(mu) == flips(lam)(mu)))))""",
            "Sign changes alone are a product of generators too.",
            "count; generators/identity[gamma=identity, d=d]; identity-map; "
            "flip-products[gamma=identity, d=d, lam=lam, j=d]",
        ),
        deduce(
            "undone-by",
            """forall(sigma, lam, gamma, mu, implies(
                permutation(sigma, d), r(mu) == d,
                forall(nu, implies(r(nu) == d, gamma(nu) == flips(lam)(nu))),
                compose(relabel(inverse(sigma, d)), gamma)(flips(lam)(relabel(sigma)(mu)))
                    == mu))""",
            "Flip back first, and then label back.",
            "composition; flipped-back[lam=lam]; labelled-back[sigma=sigma, mu=mu]; "
            "sign-changes[lam=lam, mu=relabel(sigma)(mu)]; relabelling[sigma=sigma, mu=mu]",
        ),
        deduce(
            "undoing",
            """forall(sigma, lam, implies(permutation(sigma, d), exists(gamma1, symmetry(gamma1, d)
                and forall(mu, implies(
                    r(mu) == d, gamma1(flips(lam)(relabel(sigma)(mu))) == mu)))))""",
            "So a product of generators undoes a relabelling followed by sign changes.",
            "only-flips[lam=lam]; undone-by[sigma=sigma, lam=lam]; inverse-permutes[sigma=sigma]; "
            "generators/relabel[d=d, sigma=inverse(sigma, d)]",
        ),
        deduce(
            "same-relabelling",
            """forall(sigma, sigma1, mu, implies(
                permutation(sigma, r(mu)), permutation(sigma1, r(mu)),
                forall(k in units(mu), sigma1(k) == sigma(k)),
                relabel(sigma1)(mu) == relabel(sigma)(mu)))""",
            "For counting: only the values of σ at the hidden units matter.",
            "symmetries/read-back[mu=mu, sigma=sigma]; relabelling[mu=mu]; "
            "equal-representations[mu=relabel(sigma1)(mu), nu=relabel(sigma)(mu)]",
        ),
        deduce(
            "same-flips",
            """forall(lam, lam1, mu, implies(
                forall(k in units(mu), iff(lam1(k) == 1, lam(k) == 1)),
                flips(lam1)(mu) == flips(lam)(mu)))""",
            "And of λ, only which of them it flips.",
            "sign-changes[mu=mu]; equal-representations[mu=flips(lam1)(mu), nu=flips(lam)(mu)]",
        ),
        deduce(
            "same-pair",
            """forall(sigma, lam, sigma1, lam1, mu, implies(
                permutation(sigma, d), permutation(sigma1, d), r(mu) == d,
                forall(k in upto(d), sigma1(k) == sigma(k) and iff(lam1(k) == 1, lam(k) == 1)),
                flips(lam)(relabel(sigma)(mu)) == flips(lam1)(relabel(sigma1)(mu))))""",
            "So an element depends only on a permutation of the units and a set of them.",
            "same-relabelling[sigma=sigma, sigma1=sigma1, mu=mu]; relabelling[sigma=sigma, mu=mu]; "
            "same-flips[lam=lam, lam1=lam1, mu=relabel(sigma)(mu)]",
        ),
        deduce(
            "onto",
            """forall(sigma, lam, lam1, implies(
                permutation(sigma, d),
                forall(k in upto(d), iff(lam(sigma(k)) == 1, lam1(sigma(k)) == 1)),
                forall(l in upto(d), iff(lam(l) == 1, lam1(l) == 1))))""",
            "Two sets of units that agree at every σ(k) are the same set.",
            "inverses[sigma=sigma, d=d, l=l]",
        ),
        deduce(
            "numbering",
            f"""forall(sigma, lam, implies(permutation(sigma, d), exists(j in upto({ORDER}),
                forall(mu, implies(r(mu) == d,
                    flips(lam)(relabel(sigma)(mu)) == {_element("j", "mu")})))))""",
            "Number those pairs from 1 to 2^d d!. Any σ and λ act as one of them.",
            "pairs-listed[d=d, sigma=sigma, lam=lam]; count; same-pair[sigma=sigma, lam=lam]",
        ),
    ),
    conclusions=(
        deduce(
            "involution",
            "forall(l, mu, theta(l)(theta(l)(mu)) == mu)",
            "(1): unit l has its signs changed twice.",
            "twice; sign-change[l=l]; equal-representations[mu=theta(l)(theta(l)(mu)), nu=mu]",
        ),
        deduce(
            "commute",
            "forall(k, l, mu, theta(k)(theta(l)(mu)) == theta(l)(theta(k)(mu)))",
            "(2): each unit has its signs changed equally often on both sides.",
            "sign-change; "
            "equal-representations[mu=theta(k)(theta(l)(mu)), nu=theta(l)(theta(k)(mu))]",
        ),
        deduce(
            "conjugate",
            """forall(sigma, mu, l in units(mu), implies(permutation(sigma, r(mu)),
                relabel(sigma)(theta(l)(mu)) == theta(sigma(l))(relabel(sigma)(mu))))""",
            "(3): after the relabelling, unit l is called σ(l).",
            "sign-change; "
            "symmetries/read-back[mu=theta(l)(mu), sigma=sigma]; relabelling[sigma=sigma]; "
            "equal-representations[mu=relabel(sigma)(theta(l)(mu)), "
            "nu=theta(sigma(l))(relabel(sigma)(mu))]",
        ),
        deduce(
            "form",
            """forall(gamma, implies(symmetry(gamma, d), exists(sigma, lam, permutation(sigma, d)
                and forall(mu, implies(r(mu) == d, gamma(mu)
                    == flips(lam)(relabel(sigma)(mu)))))))""",
            "(4): these rules move every relabelling in a product to the right.",
            "group; normal-order[gamma=gamma, d=d]",
        ),
        deduce(
            "every-form",
            """forall(sigma, lam, implies(permutation(sigma, d), exists(gamma, symmetry(gamma, d)
                and forall(mu, implies(r(mu) == d, gamma(mu)
                    == flips(lam)(relabel(sigma)(mu)))))))""",
            "(4): conversely, each such form is a product of generators.",
            "then-form[gamma=identity, sigma=sigma, lam=lam]; identity-map; "
            "generators/identity[gamma=identity, d=d]",
        ),
        deduce(
            "same-count",
            "forall(gamma, mu, implies(symmetry(gamma, d), r(mu) == d, r(gamma(mu)) == d))",
            "So no element changes the number of hidden units.",
            "form[gamma=gamma]; sign-changes; relabelling",
        ),
        deduce(
            "closed",
            """forall(gamma, gamma1, implies(symmetry(gamma, d), symmetry(gamma1, d), exists(gamma2,
                symmetry(gamma2, d)
                and forall(mu, implies(r(mu) == d, gamma2(mu) == gamma(gamma1(mu)))))))""",
            "G is closed: γ has that form, which can be done after γ₁ one generator at a time.",
            "form[gamma=gamma]; then-form[gamma=gamma1]; same-count[gamma=gamma1]",
        ),
        deduce(
            "inverse",
            """forall(gamma, implies(symmetry(gamma, d), exists(gamma1, symmetry(gamma1, d)
                and forall(mu, implies(r(mu) == d, gamma1(gamma(mu)) == mu)))))""",
            "And each element can be undone. So G is a group.",
            "form[gamma=gamma]; undoing",
        ),
        deduce(
            "distinct",
            """forall(sigma, lam, sigma1, lam1, k in upto(d), implies(
                permutation(sigma, d), permutation(sigma1, d),
                flips(lam)(relabel(sigma)(numbered(d)))
                    == flips(lam1)(relabel(sigma1)(numbered(d))),
                sigma(k) == sigma1(k) and iff(lam(sigma(k)) == 1, lam1(sigma(k)) == 1)))""",
            "Different permutations or different flips give different elements.",
            "tracer[sigma=sigma, lam=lam, k=k, alpha=alpha]; permutations; "
            "tracer[sigma=sigma1, lam=lam1, k=inverse(sigma1, d)(sigma(k)), alpha=alpha]; "
            "inverses[sigma=sigma1, d=d, l=sigma(k)]",
        ),
        deduce(
            "at-most",
            f"""forall(gamma, implies(
                symmetry(gamma, d), exists(j in upto({ORDER}), {_acts_as("j")})))""",
            "So every element is given by one of the numbered pairs.",
            "form[gamma=gamma]; numbering",
        ),
        deduce(
            "all-occur",
            f"forall(j in upto({ORDER}), exists(gamma, symmetry(gamma, d) and {_acts_as('j')}))",
            "Each of those pairs gives an element.",
            "every-form[sigma=nth_permutation(d, j), lam=nth_subset(d, j)]; count; "
            "pairs-differ[d=d, j=j, j1=j]",
        ),
        deduce(
            "order",
            f"""forall(j in upto({ORDER}), j1 in upto({ORDER}), implies(
                {_element("j", "numbered(d)")} == {_element("j1", "numbered(d)")}, j == j1))""",
            "No two of them give the same element. So the group has exactly 2^d d! elements.",
            "distinct[sigma=nth_permutation(d, j), lam=nth_subset(d, j), "
            "sigma1=nth_permutation(d, j1), lam1=nth_subset(d, j1)]; count; "
            "pairs-differ[d=d, j=j, j1=j1]; pairs-differ[d=d, j=j1, j1=j1]; "
            "onto[sigma=nth_permutation(d, j), lam=nth_subset(d, j), lam1=nth_subset(d, j1)]",
        ),
        deduce(
            "not-commutative",
            """implies(d >= 2, exists(sigma, mu, permutation(sigma, d) and r(mu) == d
                and relabel(sigma)(theta(1)(mu)) != theta(1)(relabel(sigma)(mu))))""",
            "With two hidden units or more, there are generators that do not commute.",
            "swap-permutes; orders-differ[alpha=alpha]; numbered-units[d=d]",
        ),
        deduce(
            "first-orders",
            f"implies(d == 0, {ORDER} == 1) and implies(d == 3, {ORDER} == 48)",
            "Without hidden units the group is trivial, and with three it has 48 elements.",
            "powers[d=2, k=0]; powers[d=2, k=1]; powers[d=2, k=2]; powers[d=2, k=3]; "
            "factorials[d=0]; factorials[d=1]; factorials[d=2]; factorials[d=3]",
        ),
    ),
    notes=(
        "The number of hidden units is called d here, since r(μ) is that of a representation.",
        "G is defined as all products of the generators. Two products are the same element if "
        "they act alike on every representation with d hidden units.",
        "The thesis calls the group non-commutative for every r; see Erratum 5.",
    ),
)
