"""The words and letters of each chapter, for the tutor's ``terms``."""

_NETWORK = (
    "A network of m units follows u' = F_W(u) = -u/τ + W (1; g(u)). The first column of W holds "
    "the biases, and Φ_W[p] is the trajectory from p.",
    "The first n units are visible (v), and the other r are hidden (h). W^vh, say, holds the "
    "weights from hidden units to visible ones.",
    "h_A(x) = Ā x + a₀ starts the hidden units. For (W, A) in M they stay at h_A of the visible "
    "ones, whose flow φ is then a dynamical system: an A-NDS.",
)
_REPRESENTATION = (
    "A representation μ has r(μ) hidden units. Unit k adds w_{n+k} tanh(a_k(x)) to the field X_μ; "
    "a_k is the row (bias, slopes). w₀ is the bias of the field. F(μ) is the A-NDS.",
    "Irreducible: no hidden unit has the weight 0 (A), is constant (B), has the argument ±x_j (C), "
    "or has ± the argument of another (D). Minimal: no representation has fewer units.",
    "θ_k negates a_k and w_{n+k}; θ^λ does so wherever λ(k) = 1. σ̃ gives unit k the label σ(k), "
    "for a permutation σ ∈ S_r. They generate the group G_r.",
)

TERMS = {
    "2": (
        "A dynamical system takes each point along a trajectory ξ, for all time. Its field Y gives "
        "the velocity at each point.",
        *_NETWORK[:1],
    ),
    "3": _NETWORK,
    "4": (
        *_REPRESENTATION,
        "Σ(S; x) adds up a list S of terms c_k tanh(f_k(x)). S is separated if no f_k is constant "
        "and no two are equal or opposite.",
    ),
    "5": (
        *_REPRESENTATION,
        "≺ compares by the first entry that differs. The set C: irreducible, and 0 ≺ w_{n+k}. "
        "The set B: in C, and a₁ ≺ a₂ ≺ ...",
    ),
    "6": (
        *_NETWORK,
        "W* is the true network, observed from the starts in Λ or K. W(W*, Λ) holds the networks "
        "that repeat those trajectories. V is the span of the features (1; g(u)) along them.",
    ),
}
