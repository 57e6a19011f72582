"""Which networks fit some observed trajectories (chapter 6), for any activation g."""

from ands_symbolic.proofs.writing import definition

FACTS = (
    definition(
        "fitting",
        """forall(W, Wstar, Lambda, iff(
            fits(W, Wstar, Lambda), forall(p in Lambda, t, Phi(W, p)(t) == Phi(Wstar, p)(t))))""",
        "W(W*, Λ) holds the networks that repeat the trajectories of W* from the states in Λ.",
        explains="fits",
    ),
    definition(
        "feature-vectors",
        """forall(Wstar, Lambda, z, iff(
            z in features(Wstar, Lambda),
            exists(p in Lambda, t, z == stack(1, g(Phi(Wstar, p)(t))))))""",
        "The features are the (1, g(ξ(t))) along the trajectories ξ of W* from Λ. They span V.",
        explains="features",
    ),
    definition(
        "visible-fitting",
        """forall(W, Wstar, A, K, iff(fits(W, Wstar, A, K), member(W, A) and forall(
            x in K, t, phi(W, affine(A))(x)(t) == phi(Wstar, affine(A))(x)(t))))""",
        "W_A(W*, K) holds the networks whose A-NDS under h_A repeats that of W* from the points "
        "of K.",
        explains="fits",
    ),
    definition(
        "visible-feature-vectors",
        """forall(Wstar, A, K, z, iff(z in features(Wstar, A, K), exists(x in K, t, z == stack(
            1, g(phi(Wstar, affine(A))(x)(t)), g(affine(A)(phi(Wstar, affine(A))(x)(t)))))))""",
        "The features are the (1, g(ξ(t)), g(h_A(ξ(t)))) along the trajectories ξ from K. They "
        "span V_A.",
        explains="features",
    ),
)
