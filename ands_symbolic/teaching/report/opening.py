"""The book's running text, as data: the opening chapter, and the start of each later section.

Sentences are plain text. Equations keep the numbers of the thesis.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Equation:
    number: str
    """Such as ``3.8``, or the letter of a condition."""
    latex: str


@dataclass(frozen=True)
class BookSection:
    key: str
    """The number of its section."""
    title: str
    blocks: tuple[str | Equation, ...]


def _passage(key: str, title: str, *blocks: str | Equation) -> BookSection:
    return BookSection(key, title, blocks)


CHAPTERS = {
    "1": "The model",
    "2": "Dynamical systems",
    "3": "Networks as dynamical systems",
    "4": "Symmetry and uniqueness",
    "5": "One representation for each system",
    "6": "Identification from trajectories",
}

OPENING = (
    _passage(
        "1.1",
        "Systems and networks",
        "Suppose that you watch n quantities change in time, and want a neural network that "
        "moves as they do. Can one always be found? Do two such networks have to be alike? How "
        "much must you watch to know the weights? This book answers these three questions, after "
        "Kimura's thesis. It asks for linear algebra and a first course on differential equations.",
        "A vector field Y attaches a velocity Y(x) to each point x of R^n. A curve ξ solves Y if "
        "ξ'(t) = Y(ξ(t)) at all times, and Y is complete if such a curve starts from every point. "
        "A dynamical system ψ is the family of these curves: ψ[x] is the trajectory from x, and "
        "ψ[x](t) is where it is at time t. Running for the time t and then for s is running for "
        "s + t. A complete smooth field and its system determine each other.",
        "A recurrent network has n visible units, which we watch, and r hidden ones. Unit i holds "
        "a number u_i, which leaks away with the time constant τ > 0. It receives a bias w_i0, "
        "and the output g(u_j) of each unit j times a weight w_ij:",
        Equation("1.1", r"u_{i}' = -u_{i}/\tau + w_{i0} + \sum_{j=1}^{n+r} w_{ij}\,g(u_{j})"),
        "The activation g is smooth, bounded and not constant; think of tanh. It acts on a column "
        "entry by entry. Collect the weights in a matrix W, with the biases as its first column. "
        "At the state p, the network's velocity is then",
        Equation("2.1", r"F_{W}(p) = -p/\tau + W\,\begin{pmatrix}1 \\ g(p)\end{pmatrix}"),
        "This field is complete (Proposition 3.1), and Φ_W[p] is its trajectory from p. The marks "
        "v and h pick out visible and hidden parts: p^v is the first n entries of p, the block "
        "W^vh holds the weights into visible units from hidden ones, and w_0^v holds the visible "
        "units' biases.",
    ),
    _passage(
        "1.2",
        "Affine neural dynamical systems",
        "A point x says where the visible units start, but not the hidden ones. So we pair W with "
        "a map h that starts them at h(x), run the network, and watch the visible part:",
        Equation("3.4", r"\varphi_{W,h}[x](t) = \Phi_{W}[(x, h(x))](t)^{v}"),
        "These curves need not form a dynamical system. They may come back to a point with "
        "another hidden state, and leave it in another direction (Example 1). If they do form "
        "one, we say that the pair produces it, and its field can only be",
        Equation("3.5", r"X_{W,h}(x) = -x/\tau + W^{vv}\,g(x) + W^{vh}\,g(h(x)) + w_{0}^{v}"),
        "There is a simple way to make sure of it. Take a matrix A with r rows, whose first "
        "column is a₀ and whose other n columns are Ā, and let h be the affine map",
        Equation("3.7", r"h_{A}(x) = \overline{A}\,x + a_{0}"),
        "Then give the hidden units just those weights that keep them at h_A of the visible ones:",
        Equation(
            "3.8",
            r"W^{hv} = \overline{A}\,W^{vv},\ W^{hh} = \overline{A}\,W^{vh},"
            r"\ w_{0}^{h} = \overline{A}\,w_{0}^{v} + a_{0}/\tau",
        ),
        "M_r^n is the set of pairs (W, A) that meet (3.8); formulas leave out its n and r. In "
        "such a pair, A and the visible rows of W are free, and they fix the hidden rows. The "
        "pair produces a dynamical system (Corollary 3.4), whose field is",
        Equation(
            "3.9",
            r"X_{W,h_{A}}(x) = -x/\tau + W^{vv}\,g(x) + W^{vh}\,g(\overline{A}\,x + a_{0})"
            r" + w_{0}^{v}",
        ),
        "A system that arises in this way is an affine neural dynamical system, or A-NDS. That "
        "includes r = 0, where it is the flow of the network itself. Every dynamical system is "
        "close to an A-NDS, on a compact set of starts and for a limited time (Theorem 3.6). That "
        "answers our first question.",
    ),
    _passage(
        "1.3",
        "Representations",
        "In this section, the next two, and chapters 4 and 5, g is tanh. A pair of M_r^n is called "
        "a representation of its A-NDS. We write μ, ν or κ for a representation, r(μ) for its "
        "number of hidden units, and F(μ) for its A-NDS. Unit by unit, its field (3.9) is",
        Equation(
            "4.1",
            r"X_{\mu}(x) = -x/\tau + w_{0} + \sum_{j=1}^{n} w_{j}\,\tanh(x_{j})"
            r" + \sum_{k=1}^{r} w_{n+k}\,\tanh(a_{k}(x))",
        ),
        "Here w₀, w_j and w_{n+k} are the columns of the visible rows W^v: the bias, and the "
        "outgoing weights of visible unit j and of hidden unit k. The argument a_k of hidden unit "
        "k is row k of A, read as the affine function a_k0 + a_k1 x₁ + … + a_kn x_n. We call a_k0 "
        "its bias and the rest its slope. To say whose they are, we write a_k(μ) and w_{n+k}(μ). "
        "F(μ) = F(ν) means that the fields of μ and ν agree at every x.",
        "Examples give a representation as (W^v, A). With n = r = 1, the rows W^v = (5, 1, 2) and "
        "A = (-1, 3) have the field -x/τ + 5 + tanh x + 2 tanh(3x - 1).",
    ),
    _passage(
        "1.4",
        "The symmetries",
        "Two changes to a representation leave the sum (4.1) as it is. Since tanh is odd, we may "
        "negate both the argument a_l and the outgoing weights w_{n+l} of hidden unit l. This "
        "sign change, or flip, is θ_l. In the example above it turns 2 tanh(3x - 1) into "
        "-2 tanh(-3x + 1). To flip several units at once, mark them by λ(k) = 1 and apply θ^λ.",
        "We may also list the hidden units in another order. For a permutation σ of 1, …, r, the "
        "relabelling σ̃ gives unit k the label σ(k). So if ν = σ̃(μ), then",
        Equation("1.2", r"a_{\sigma(k)}(\nu) = a_{k}(\mu),\ w_{n+\sigma(k)}(\nu) = w_{n+k}(\mu)"),
        "The group G_r consists of all products of flips and relabellings. In a product γ ∘ γ₁, "
        "the right factor acts first. There are 2^r r! elements (Proposition 4.1), and what they "
        "make of μ is the orbit of μ.",
    ),
    _passage(
        "1.5",
        "Conditions A to D",
        "A hidden unit is plainly wasted if nothing hears it, if it is constant, or if it repeats "
        "a visible or another hidden unit up to sign. A representation is irreducible if none of "
        "this happens: for each hidden unit k,",
        Equation("A", r"w_{n+k} \ne 0"),
        Equation("B", r"a_{k}\text{ is not a constant function}"),
        Equation("C", r"a_{k}\text{ is not the function }\pm x_{j}\text{, for any }j"),
        Equation("D", r"a_{k} \ne \pm a_{l}\text{, for each other hidden unit }l"),
        "Two affine functions that are equal or opposite are called sign-equivalent. A "
        "representation is minimal if no other of its A-NDS has fewer hidden units. That speaks "
        "of all representations, while conditions A to D can be read off one. Yet the two notions "
        "agree (Corollary 4.5), and irreducible representations of one A-NDS differ only by a "
        "symmetry (Proposition 4.4). That answers our second question; the third is the subject "
        "of chapter 6.",
    ),
    _passage(
        "1.6",
        "How to read a proof",
        "Each statement is given in words and then in formulas. Each step of its proof has a "
        "sentence with the idea, a formula with the exact claim, and links to what it follows "
        "from. Read ∀ as 'for all', ∃ as 'there is', and ⇒ as 'implies'; 'and' and 'or' bind "
        "more tightly than ⇒. Each coloured symbol is a link to its meaning.",
        "A letter keeps its kind: x and y are points, t and s times, k and l hidden units, j a "
        "visible unit or a place in a list, and K a set of points. A digit makes another letter of "
        "the same kind, as in K₁. Many proofs treat the terms of a sum such as (4.1) as a list S.",
        "Results, examples and figures keep the numbers that they have in the thesis, and so do "
        "the equations, apart from (1.2). An auxiliary statement is one that the thesis does not "
        "number, and an erratum corrects the thesis. A computer has checked each formula of a "
        "proof, unless its step is marked as prose or as cited. It has not checked the sentences.",
    ),
)

_LATER = (
    _passage(
        "2.2",
        "Close fields",
        "Recall from section 1.1 that the solutions of a complete field form a dynamical system, "
        "and that each system comes from just one field. So we may compare systems by their "
        "fields. If two fields are close, so are their trajectories, for a while. Chapter 3 needs "
        "to know for how long.",
    ),
    _passage(
        "2.3",
        "Why hidden units need care",
        "A network without hidden units has few equilibria, so it cannot imitate every system. "
        "A standing example is x' = (x² - 1)(x² - 4)/(1 + x⁴), which has four. Hidden units help, "
        "but starting them badly gives curves that belong to no dynamical system.",
    ),
    _passage(
        "3.1",
        "The flow of a whole network",
        "No solution of (2.1) escapes in finite time. As g is bounded, some c bounds the input "
        "of every unit i at every state q:",
        Equation("3.1", r"|w_{i0} + \sum_{j} w_{ij}\,g(q_{j})| \le c"),
        "Back in time from p, for t ≤ 0, each coordinate then stays between two exponentials:",
        Equation(
            "3.2",
            r"(p_{i} - \tau c)\exp(-t/\tau) + \tau c \le u_{i}(t)"
            r" \le (p_{i} + \tau c)\exp(-t/\tau) - \tau c",
        ),
        "The thesis shows this by Picard iteration for the distance z from the upper one. With "
        "q(t) for c plus the unit's input, that distance solves",
        Equation("3.3", r"z' = -z/\tau - q(t),\ z(0) = 0"),
    ),
    _passage(
        "3.2",
        "Pairs that produce a system",
        "The curves (3.4) form a dynamical system just when each follows the field (3.5):",
        Equation("3.6", r"\varphi_{W,h}[x]'(t) = X_{W,h}(\varphi_{W,h}[x](t))"),
        "We find a criterion for this, and then see that the pairs of M_r^n meet it.",
    ),
    _passage(
        "3.3",
        "Approximation",
        "Fix a target system ψ with the field Y, a compact set K of starts, a time T and an "
        "error ε. We want a pair (W, A) of M_r^n, with any r, such that",
        Equation(
            "3.10",
            r"\Vert \varphi_{W,h_{A}}[x](t) - \psi[x](t)\Vert \lt \epsilon"
            r"\text{ for }x \in K\text{ and }|t| \le T",
        ),
        "The plan has three parts. One layer of hidden units can come as close to Y(x) + x/τ as we "
        "like, on a ball. With the leak, that makes a field close to Y, whose trajectories stay "
        "close to those of ψ. And every such field has the form (3.9), so it is that of an A-NDS.",
    ),
    _passage(
        "4.1",
        "Many representations of one system",
        "From here to the end of chapter 5, g is tanh. Different weights, and even different "
        "numbers of hidden units, can give the same field (4.1).",
    ),
    _passage(
        "4.2",
        "The group",
        "We show that the flips and relabellings of section 1.4 keep the A-NDS, and that every "
        "product of them is one relabelling followed by some flips.",
    ),
    _passage(
        "4.3",
        "Wasted units",
        "Each of the conditions A to D is needed for a representation to be minimal. The four "
        "operations that remove a wasted unit are in section 5.2.",
    ),
    _passage(
        "4.4",
        "Uniqueness",
        "Let μ and ν be irreducible, with the same field (4.1). The leaks cancel, and leave two "
        "sums of tanh terms that agree at every x:",
        Equation(
            "4.2",
            r"w_{0}(\mu) + \Sigma(\mathrm{terms}(\mu); x)"
            r" = w_{0}(\nu) + \Sigma(\mathrm{terms}(\nu); x)",
        ),
        "Call two terms partners if their arguments are equal or opposite. Bring all terms to one "
        "side and merge partners. No two of the remaining arguments f_k are sign-equivalent, and",
        Equation("4.3", r"b + \sum_{k} c_{k}\,\tanh(f_{k}(x)) = 0"),
        "Such functions are linearly independent (Lemma 4.3), so b and every c_k are 0. Hence "
        "each hidden unit has a partner with the same weights up to that sign. The partners give "
        "a relabelling, and the signs give the flips (Proposition 4.4). Nor can μ have a smaller "
        "rival ν, for reducing ν would give an irreducible κ of the same A-NDS with",
        Equation("4.4", r"r(\kappa) \le r(\nu) \lt r(\mu)"),
        "So the minimal representations of F(μ) are exactly the orbit",
        Equation(
            "4.5",
            r"\mathcal{G}\,\mu = \lbrace \gamma(\mu) : \gamma \in \mathcal{G}_{r(\mu)}\rbrace ",
        ),
    ),
    _passage(
        "5.1",
        "Choosing signs and order",
        "To pick one member of each orbit, compare columns, or rows, by the first entry in which "
        "they differ, and write ≺ for 'comes before'. The set C holds the irreducible "
        "representations with 0 ≺ w_{n+k} for each k, which uses up the flips. The set B holds "
        "those of them with a₁ ≺ a₂ ≺ …, which uses up the relabellings.",
    ),
    _passage(
        "5.2",
        "Reduction",
        "When one of the conditions A to D fails, an operation removes a hidden unit and keeps the "
        "field. After those come results that go beyond the thesis: for any linear part Dx in "
        "place of the leak, and for logistic units in place of tanh.",
    ),
    _passage(
        "6.1",
        "When all units are seen",
        "Here g is any activation again. We watch a true network W* from each start in a set Λ. "
        "Another network W repeats such a trajectory ξ just when the fields agree along it:",
        Equation("6.1", r"F_{W}(\xi(t)) = F_{W^{*}}(\xi(t))"),
        "The leaks cancel, and leave an equation that is linear in the weights:",
        Equation("6.2", r"(W - W^{*})\,\begin{pmatrix}1 \\ g(\xi(t))\end{pmatrix} = 0"),
        "These columns are the features, and V = span(features(W*, Λ)) is all that they reach. "
        "The trajectories identify W* if no other W repeats them.",
    ),
    _passage(
        "6.2",
        "With hidden units",
        "The same argument works for the pairs of M_r^n with a known A, watched from the starts in "
        "K. The features now hold the hidden units' outputs too, and their span is called V_A.",
    ),
)
INTRODUCTIONS = {passage.key: passage for passage in _LATER}
