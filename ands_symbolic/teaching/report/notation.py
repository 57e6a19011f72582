"""What each symbol of the formulas means, and which sign on the page stands for it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ...logic.claims import Claim, Formula
from ...logic.display import plain
from ...logic.sizes import mentioned
from ...logic.statements import Statement


@dataclass(frozen=True)
class Notation:
    symbols: tuple[str, ...]
    """The names that formulas use for it."""
    signs: tuple[str, ...]
    """What a reader can click: a letter or word, ``c_`` for a c with a letter below it, ``^v``
    for a raised v, or ``A~`` for an A with an accent."""
    latex: str
    meaning: str

    @property
    def anchor(self) -> str:
        return f"notation/{self.symbols[0]}"

    def text(self) -> str:
        return f"{plain(self.latex)}: {self.meaning}"


# fmt: off
_TABLE = (
    ("n", "n", "n", "The number of visible units, at least 1 (section 1.1)."),
    ("r", "r", "r", "The number of hidden units, which may be 0 (section 1.1)."),
    ("tau", "τ", r"\tau", "The time constant in (1.1), a positive number."),
    ("g", "g", "g", "The activation in (1.1): smooth, bounded and not constant."),
    ("logistic", "logistic", r"\mathrm{logistic}(t)", "The activation 1/(1 + exp(-t))."),
    ("norm", "‖", r"\Vert x\Vert ", "The Euclidean length of x."),
    ("e unit", "e_", r"e_{i},\ p[i]",
     "The column with 1 in place i and 0 elsewhere; entry or row i. As the argument of a term, "
     "e_j is the function x_j."),
    ("coordinate", "", "u_{i}", "Coordinate i of the curve u, as a function of time."),
    ("solves solves_until", "solves", r"\xi\text{ solves }Y",
     "The velocity ξ'(t) is Y(ξ(t)), at all times or at those named (section 1.1)."),
    ("complete", "complete", r"Y\text{ is complete}",
     "From every point, some curve solves Y for all time."),
    ("dynamical", "dynamical", r"\psi\text{ is a dynamical system}",
     "The curve ψ[x] starts at x, and running for t and then s is running for s + t."),
    ("field_of", "field", r"Y\text{ is the field of }\psi",
     "Y(x) is the velocity with which the curve ψ[x] starts."),
    ("compact", "compact", r"K\text{ is compact}", "K is closed and bounded."),
    ("lipschitz", "Lipschitz", r"Y\text{ is }L\text{-Lipschitz on }K",
     "‖Y(x) - Y(y)‖ ≤ L ‖x - y‖ for all x and y in K."),
    ("F", "F", "F_{W}", "The field (2.1) of the network with the weights W."),
    ("Phi", "Φ", r"\Phi_{W}[p]", "The trajectory of F_W from the state p."),
    ("vis hid", "^v ^h", r"p^{v},\ p^{h}", "The n visible and the r hidden entries of a state."),
    ("Wv Wvv Wvh Whv Whh Wbar", "^v ^h W~", r"W^{v},\ W^{vh},\ \overline{W}",
     "The visible rows of W; its weights into visible units from hidden ones, and likewise for "
     "vv, hv and hh; W without its column of biases."),
    ("w0v w0h", "w_0", r"w_{0}^{v}(W),\ w_{0}^{h}(W)",
     "The biases of the visible and of the hidden units."),
    ("state", "u_", "u_{W,h}[x]", "The trajectory of F_W from the state (x, h(x))."),
    ("phi", "φ", r"\varphi_{W,h}[x]", "The visible part of that trajectory; see (3.4)."),
    ("X", "X", r"X_{W,h},\ X_{\mu}",
     "The field (3.5) of a pair, and the field (4.1) of a representation."),
    ("affine Abar a0", "h_ a_0 A~", r"h_{A},\ \overline{A},\ a_{0}(A)",
     "The affine map (3.7), its linear part and its constant."),
    ("member", "ℳ", r"\mathcal{M}", "M_r^n, the set of pairs (W, A) that meet (3.8)."),
    ("lift", "lift", r"\mathrm{lift}(V, A)",
     "The matrix W whose visible rows are V, and whose hidden rows are given by (3.8)."),
    ("size", "size r", r"\mathrm{size}(S),\ r(\mu)",
     "The number of terms in the list S; the number of hidden units of μ."),
    ("weight", "c_ w_", r"c_{k}(S),\ w_{j}(\mu),\ w_{n+k}(\mu)",
     "The column of n weights of term k of a list; the outgoing weights of visible unit j and of "
     "hidden unit k in (4.1)."),
    ("argument", "f_ a_", r"f_{k}(S),\ a_{k}(\mu)",
     "The affine function inside term k of a list, and inside hidden unit k in (4.1)."),
    ("offset slope", "bias slope", r"\mathrm{bias}(f),\ \mathrm{slope}(f)",
     "The constant of an affine function, and the row of its other coefficients."),
    ("output", "Σ", r"\Sigma_{g}(S; x)",
     "The sum of the terms c_k g(f_k(x)) of the list S: what one layer of hidden units supplies."),
    ("unleaked", "^+", "Y^{+}",
     "The function Y(x) + x/τ, which the units must supply if the field is to be Y."),
    ("tracks", "tracks", r"S\text{ tracks }\psi",
     "From each start in K, the solution of x' = -x/τ + Σ_g(S; x) stays within ε of the "
     "trajectory of ψ, for |t| ≤ T."),
    ("total term", "Σ term", r"\Sigma(S; x),\ \mathrm{term}_{k}(S; x)",
     "The sum of the terms c_k tanh f_k(x) of the list S, and one of them."),
    ("drop", "drop", r"\mathrm{drop}_{l}(S)", "The list without term l."),
    ("add", "add", r"\mathrm{add}_{j}(S, v)", "The list with v added to the weights of term j."),
    ("extend", "extend", r"\mathrm{extend}(S, f, v)", "The list, followed by the term v tanh f."),
    ("join", "join", r"\mathrm{join}(S, U)", "One list followed by the other."),
    ("columns", "columns", r"\mathrm{columns}(C, A)",
     "The list whose term k has column k of C and row k of A; without A, the argument is x_k."),
    ("alike", "±", r"f = \pm f_{1}", "The functions are equal or opposite: sign-equivalent."),
    ("separated", "separated", r"S\text{ is separated}",
     "No argument in the list is constant, and no two are equal or opposite."),
    ("weights", "rep", r"\mathrm{rep}(W, A)", "The pair, read as a representation (section 1.3)."),
    ("bias", "w_0", r"w_{0}(\mu)", "The constant term of (4.1)."),
    ("visible hidden terms", "visible hidden terms",
     r"\mathrm{visible}(\mu),\ \mathrm{hidden}(\mu),\ \mathrm{terms}(\mu)",
     "The lists of the n terms w_j tanh x_j of (4.1), of its r terms w_{n+k} tanh a_k(x), and of "
     "both in that order."),
    ("ands", "ℱ", r"\mathcal{F}(\mu)", "The A-NDS of μ: the flow of the field (4.1)."),
    ("irreducible", "irreducible", r"\mu\text{ is irreducible}",
     "It meets conditions A to D: no hidden unit is unheard, is constant, or repeats a visible or "
     "another hidden unit up to sign."),
    ("minimal", "minimal", r"\mu\text{ is minimal}",
     "No representation of the same A-NDS has fewer hidden units."),
    ("theta flips", "θ", r"\theta_{l},\ \theta^{\lambda}",
     "Negate a_l and w_{n+l}; do so at each hidden unit k with λ(k) = 1 (section 1.4)."),
    ("permutation", "𝒮", r"\mathcal{S}_{d}", "The permutations of 1, …, d."),
    ("inverse", "inverse", r"\mathrm{inverse}_{d}(\sigma)", "The permutation that undoes σ."),
    ("relabel", "σ~", r"\tilde{\sigma}", "Give hidden unit k the label σ(k), as in (1.2)."),
    ("identity compose", "id ∘", r"\mathrm{id},\ \gamma \circ \gamma_{1}",
     "Change nothing; apply γ₁ and then γ."),
    ("symmetry generated related", "𝒢", r"\mathcal{G}_{d},\ \mathcal{G}\,\mu",
     "The group that the flips and relabellings of d hidden units generate (section 1.4); the "
     "orbit (4.5) of μ."),
    ("numbered", "numbered", r"\mathrm{numbered}(d)",
     "A representation with d hidden units, in which each outgoing weight of unit k is k."),
    ("nth_permutation nth_subset", "σ_ λ_", r"\sigma_{d,j},\ \lambda_{d,j}",
     "Pair j in a list of all pairs of a permutation and a subset of 1, …, d."),
    ("near", "within", r"\nu\text{ is within }\epsilon\text{ of }\mu",
     "They have one size, and differ by less than ε in each entry."),
    ("clear", "clear", r"f\text{ is clear of }\pm f_{1}\text{ by }\epsilon",
     "Moving their coefficients by less than ε cannot make them equal or opposite."),
    ("smooth_action covering dimension", "ℳ π dim", r"\hat{\mathcal{M}}_{d},\ \pi",
     "The irreducible representations with d hidden units; the map that sends each to its orbit."),
    ("before", "≺", r"x \prec y", "In the first entry where they differ, x is smaller."),
    ("positive canonical", "𝒞 ℬ", r"\mathcal{C},\ \mathcal{B}",
     "The irreducible representations with 0 ≺ w_{n+k} for each k; those of them with "
     "a₁ ≺ a₂ ≺ … (section 5.1)."),
    ("op1 op2 op3 op4", "op", r"\mathrm{op}_{1}(\mu, l)",
     "What is left when Operation 1 removes hidden unit l, and likewise for Operation 2, "
     "Operation 3 and Operation 4."),
    ("fits", "𝒲", r"\mathcal{W}(W^{*}, \Lambda),\ \mathcal{W}_{A}(W^{*}, K)",
     "The networks that repeat the trajectories of W* from the starts in Λ; the same among the "
     "pairs with this A, from K."),
    ("features", "features", r"\mathrm{features}(W^{*}, \Lambda)",
     "The columns (1, g(ξ(t))) along those trajectories ξ. With an A, g(h_A(ξ(t))) is appended."),
    ("span orthogonal", "span ⊥ ⟂", r"\mathrm{span}(E),\ \omega \perp E",
     "The linear combinations of the columns in E; the row ω times each of them is 0."),
    ("X_tanh X_logistic", "X", r"X_{D,\mu}^{\mathrm{tanh}},\ X_{D,\mu}^{\mathrm{logistic}}",
     "The field (4.1) with Dx in place of the leak, and with that activation in all units."),
    ("logistic_total weight_total", "Σ",
     r"\Sigma_{d}^{\mathrm{logistic}}(S; x),\ \Sigma_{d}^{\mathrm{weights}}(S)",
     "The sum of the first d terms with logistic in place of tanh; the sum of their weights."),
    ("stretched", "stretched", r"\mathrm{stretched}(f, \rho, c)",
     "The affine function with ρ times the bias of f, and c times its slope."),
    ("rescaled", "rescales", r"U\text{ rescales }S\text{ by }(\rho, c)",
     "Each term has its weights and its bias multiplied by ρ, and its slope by c."),
    ("twin", "twin", r"\nu\text{ is the tanh twin of }\mu",
     "It has half the outgoing weights, and half the bias in each argument. Its w₀ is that of μ "
     "plus all those half weights."),
    ("undoes", "inverse", r"M_{1}\text{ is the inverse of }M", "Each matrix undoes the other."),
    ("iterated", "iterated", r"\mathrm{iterated}_{d}(D, x)", "The power D^d, times x."),
    ("composed", "composed", r"\mathrm{composed}(f, M, v)",
     "The affine function whose value at x is f(Mx + v)."),
    ("pruned", "pruned", r"S\text{ is pruned}", "It is separated, and no term has the weight 0."),
    ("matches", "matches", r"(\sigma, \lambda)\text{ matches }S\text{ with }U",
     "Under the change (M, v, s), term k of S becomes term σ(k) of U, with the sign λ(k) = ±1: "
     "that term's argument at Mx + v is λ(k) f_k(x), and its weight is λ(k) s M c_k."),
    ("fence", "fence", r"\mathrm{fence}_{B,\epsilon,c}(t)", "B (exp(ct) - 1) + ε exp(2ct)."),
    ("excess", "excess", r"\mathrm{excess}[\xi, \xi_{1}, \chi]",
     "The squared distance between the two curves, less χ²."),
    ("one_unit", "f_", "f_{c,B}(t)", "The field -t/τ + c tanh t + B of a single unit."),
    ("tamed", "tamed", r"\mathrm{tamed}(t)", "(t² - 1)(t² - 4)/(1 + t⁴)."),
    ("shortfall", "shortfall", r"\mathrm{shortfall}[\chi](t)", "5 - 2(1 - t) χ(t)."),
    ("scaled", "z_", "z_{u,i,c}(t)", "exp(t/τ) (u_i(t) - τc)."),
    ("monomial picard", "m b_", r"\mathrm{m}_{k}(t),\ b_{c,k}(t)", "t^k/k!, and 2cτ m_k(t/τ)."),
    ("gap", "gap", r"\mathrm{gap}_{A,u}(t)",
     "The hidden state less h_A of the visible state, times exp(t/τ)."),
)
# fmt: on
NOTATION = tuple(
    Notation(tuple(symbols.split()), tuple(signs.split()), latex, meaning)
    for symbols, signs, latex, meaning in _TABLE
)


def symbols_in(claims: Iterable[Claim]) -> list[Notation]:
    names = {name for c in claims if isinstance(c, Formula) for name, _ in mentioned(c.term)}
    return [entry for entry in NOTATION if names.intersection(entry.symbols)]


def symbols_of(statement: Statement) -> list[Notation]:
    """Those of its hypotheses and of its proof."""
    return symbols_in(
        [*(h.claim for h in statement.hypotheses), *(step.claim for step in statement.proof)]
    )


def signs_in(claim: Claim) -> dict[str, str]:
    """The anchor to which each sign of this claim leads."""
    entries = symbols_in([claim])
    if not isinstance(claim, Formula):  # about particular networks, whose letters are their own
        entries = [entry for entry in NOTATION if entry.symbols[0] in _IN_EXAMPLES]
    return {sign: entry.anchor for entry in reversed(entries) for sign in entry.signs}


_IN_EXAMPLES = {"tau", "member", "irreducible", "minimal", "theta", "symmetry", "dynamical"}
