"""Representations, their symmetries and their reduction (chapters 4 and 5), where g is tanh."""

from ands_symbolic.proofs.writing import citation, definition

FACTS = (
    definition(
        "visible-units",
        """forall(mu, size(visible(mu)) == n
            and forall(j in upto(n), argument(visible(mu), j) == unit(j)))""",
        "A representation has a bias w₀, the n terms w_j tanh x_j of its visible units, and the "
        "r terms w_{n+k} tanh a_k(x) of its hidden units.",
        explains="visible",
    ),
    definition(
        "equal-representations",
        """forall(mu, nu, implies(
            bias(mu) == bias(nu), visible(mu) == visible(nu), r(mu) == r(nu),
            forall(k in units(mu), w(mu, k) == w(nu, k) and a(mu, k) == a(nu, k)),
            mu == nu))""",
        "A representation is no more than these weights (section 4.1).",
    ),
    definition(
        "weights-of-a-pair",
        """forall(W, A, bias(weights(W, A)) == w0v(W) and visible(weights(W, A)) == columns(Wvv(W))
            and hidden(weights(W, A)) == columns(Wvh(W), A))""",
        "rep(W, A) is the pair read as a representation: the visible rows of W, and A.",
        explains="weights",
    ),
    definition(
        "all-terms",
        "forall(mu, terms(mu) == join(visible(mu), hidden(mu)))",
        "terms(μ) lists the n + r terms of a representation, the visible ones first.",
        explains="terms",
    ),
    definition(
        "vector-field",
        """forall(mu, x,
            X(mu, x) == -x / tau + total(visible(mu), x) + total(hidden(mu), x) + bias(mu))""",
        "X_μ is the field (4.1), a sum over the units. It is (3.9), written out.",
        explains="X",
    ),
    definition(
        "same-ands",
        "forall(mu, nu, iff(ands(mu) == ands(nu), forall(x, X(mu, x) == X(nu, x))))",
        "F(μ) is the A-NDS of μ. As in section 2.2, a system is identified with its field.",
        explains="ands",
    ),
    definition(
        "irreducibility",
        """forall(mu, iff(irreducible(mu),
            forall(k in units(mu), w(mu, k) != 0)
            and forall(k in units(mu), slope(a(mu, k)) != 0)
            and forall(k in units(mu), j in upto(n), not alike(a(mu, k), unit(j)))
            and forall(k in units(mu), l in units(mu),
                implies(k != l, not alike(a(mu, k), a(mu, l))))))""",
        "Irreducible, conditions A to D: no hidden unit is dead, constant, a copy of a visible "
        "unit up to sign, or a copy of another hidden unit up to sign.",
        explains="irreducible",
    ),
    definition(
        "minimality",
        "forall(mu, iff(minimal(mu), forall(nu, implies(ands(nu) == ands(mu), r(mu) <= r(nu)))))",
        "Minimal: no representation of the same A-NDS has fewer hidden units.",
        explains="minimal",
    ),
    definition(
        "sign-change",
        """forall(l, mu,
            bias(theta(l)(mu)) == bias(mu) and visible(theta(l)(mu)) == visible(mu)
            and r(theta(l)(mu)) == r(mu) and forall(k in units(mu),
                w(theta(l)(mu), k) == (-w(mu, k) if k == l else w(mu, k))
                and a(theta(l)(mu), k) == (-a(mu, k) if k == l else a(mu, k))))""",
        "θ_l changes the sign of every weight into and out of hidden unit l.",
        explains="theta",
    ),
    definition(
        "sign-changes",
        """forall(lam, mu,
            bias(flips(lam)(mu)) == bias(mu) and visible(flips(lam)(mu)) == visible(mu)
            and r(flips(lam)(mu)) == r(mu) and forall(k in units(mu),
                w(flips(lam)(mu), k) == (-w(mu, k) if lam(k) == 1 else w(mu, k))
                and a(flips(lam)(mu), k) == (-a(mu, k) if lam(k) == 1 else a(mu, k))))""",
        "θ^λ changes the signs at each hidden unit k with λ(k) = 1.",
        explains="flips",
    ),
    definition(
        "relabelling",
        """forall(sigma, mu,
            bias(relabel(sigma)(mu)) == bias(mu) and visible(relabel(sigma)(mu)) == visible(mu)
            and r(relabel(sigma)(mu)) == r(mu)
            and implies(permutation(sigma, r(mu)), forall(k in units(mu),
                w(relabel(sigma)(mu), sigma(k)) == w(mu, k)
                and a(relabel(sigma)(mu), sigma(k)) == a(mu, k))))""",
        "σ̃ gives hidden unit k the new label σ(k).",
        explains="relabel",
    ),
    definition("identity-map", "forall(mu, identity(mu) == mu)", "id changes nothing."),
    definition(
        "composition",
        "forall(gamma, gamma1, mu, compose(gamma, gamma1)(mu) == gamma(gamma1(mu)))",
        "In γ ∘ γ₁, the right one acts first.",
    ),
    definition(
        "products",
        """forall(gamma, d, N, iff(generated(gamma, d, N), N >= 0 and (
            gamma == identity
            or exists(gamma1, generated(gamma1, d, N - 1) and (
                exists(l in upto(d), gamma == compose(theta(l), gamma1))
                or exists(sigma,
                    permutation(sigma, d) and gamma == compose(relabel(sigma), gamma1)))))))""",
        "A product of generators is id, or one θ_l or σ̃ after a shorter product.",
        explains="generated",
    ),
    definition(
        "group",
        "forall(gamma, d, iff(symmetry(gamma, d), exists(N, generated(gamma, d, N))))",
        "G_d holds all products of θ's and σ̃'s. It acts on representations with d hidden units.",
        explains="symmetry",
    ),
    definition(
        "relatedness",
        """forall(mu, nu, iff(
            related(mu, nu), exists(gamma, symmetry(gamma, r(mu)) and gamma(mu) == nu)))""",
        "Gμ, the orbit of μ, holds what the elements of the group make of μ.",
        explains="related",
    ),
    definition(
        "numbered-units",
        """forall(d, implies(d >= 0,
            r(numbered(d)) == d and forall(k in upto(d), alpha, w(numbered(d), k)[alpha] == k)))""",
        "numbered(d) has d hidden units, and every outgoing weight of unit k is the number k.",
        explains="numbered",
    ),
    definition(
        "positivity",
        """forall(mu, iff(
            positive(mu), irreducible(mu) and forall(k in units(mu), before(0, w(mu, k)))))""",
        "C: irreducible, and the first nonzero outgoing weight of each hidden unit is positive.",
        explains="positive",
    ),
    definition(
        "canonical-set",
        """forall(mu, iff(canonical(mu), positive(mu) and forall(
            k in units(mu), l in units(mu), implies(k < l, before(a(mu, k), a(mu, l))))))""",
        "B: in C, and the rows of A increase.",
        explains="canonical",
    ),
    definition(
        "first-operation",
        """forall(mu, l, bias(op1(mu, l)) == bias(mu) and visible(op1(mu, l)) == visible(mu)
            and hidden(op1(mu, l)) == drop(hidden(mu), l))""",
        "Operation 1 removes hidden unit l.",
        explains="op1",
    ),
    definition(
        "second-operation",
        """forall(mu, l, bias(op2(mu, l)) == bias(mu) + tanh(offset(a(mu, l))) * w(mu, l)
            and visible(op2(mu, l)) == visible(mu) and hidden(op2(mu, l))
                == drop(hidden(mu), l))""",
        "Operation 2 removes hidden unit l and adds its constant output to the bias.",
        explains="op2",
    ),
    definition(
        "third-operation",
        """forall(mu, l, j, rho, bias(op3(mu, l, j, rho)) == bias(mu)
            and visible(op3(mu, l, j, rho)) == add(visible(mu), j, rho * w(mu, l))
            and hidden(op3(mu, l, j, rho)) == drop(hidden(mu), l))""",
        "Operation 3 removes hidden unit l and gives ρ times its weights to visible unit j.",
        explains="op3",
    ),
    definition(
        "fourth-operation",
        """forall(mu, l, k, rho, bias(op4(mu, l, k, rho)) == bias(mu)
            and visible(op4(mu, l, k, rho)) == visible(mu)
            and hidden(op4(mu, l, k, rho)) == add(drop(hidden(mu), l), k, rho * w(mu, l)))""",
        "Operation 4 removes hidden unit l and gives ρ times its weights to an earlier one, k.",
        explains="op4",
    ),
    citation(
        "covering-spaces",
        """forall(d, implies(
            smooth_action(d),
            forall(mu, gamma, implies(
                irreducible(mu), r(mu) == d, symmetry(gamma, d), gamma(mu) == mu,
                forall(nu, implies(r(nu) == d, gamma(nu) == nu)))),
            covering(d)))""",
        "covering spaces: if a finite group acts smoothly and freely on a manifold, the quotient "
        "is a manifold in just one way that makes the projection a covering.",
    ),
)
