"""Networks and the systems that they produce (chapters 2 and 3), for any activation g."""

from ands_symbolic.proofs.writing import background, definition

FACTS = (
    background(
        "bounded-activation",
        "exists(B0, forall(t, abs(g(t)) <= B0))",
        "The thesis assumes that the activation g is smooth and bounded.",
    ),
    background(
        "varying-activation",
        "exists(s, t, g(s) != g(t))",
        "The thesis assumes that the activation g is not constant.",
    ),
    definition(
        "network-field",
        "forall(W, p, F(W)(p) == -p / tau + W @ stack(1, g(p)))",
        "F_W is the field (2.1) of a network. The first column of W holds the biases.",
        explains="F",
    ),
    definition(
        "network-flow",
        """forall(W, p, implies(
            complete(F(W)), solves(Phi(W, p), F(W)) and Phi(W, p)(0) == p))""",
        "Φ_W[p] is the solution from p, once the field is known to be complete.",
        explains="Phi",
    ),
    definition(
        "weighted-distance",
        "forall(u, i, c, t, scaled(u, i, c)(t) == exp(t / tau) * (u(t)[i] - tau * c))",
        "How far coordinate i of a curve is above τc, with the leak's decay undone.",
    ),
    definition(
        "picard-bound",
        "forall(c, k, t, picard(c, k)(t) == 2 * c * tau * monomial(k)(t / tau))",
        "b_{c,k}(t) = 2c t^k/(τ^(k-1) k!) bounds the k-th difference of the Picard iterates.",
        explains="picard",
    ),
    definition(
        "state-trajectory",
        "forall(W, h, x, state(W, h, x) == Phi(W, stack(x, h(x))))",
        "u_{W,h}[x] is the trajectory whose visible units start at x and hidden units at h(x).",
        explains="state",
    ),
    definition(
        "visible-flow",
        "forall(W, h, x, t, phi(W, h)(x)(t) == vis(state(W, h, x)(t)))",
        "(3.4): φ_{W,h}[x] is the visible part of the trajectory from (x, h(x)).",
        explains="phi",
    ),
    definition(
        "visible-field",
        """forall(W, h, x,
            X(W, h)(x) == -x / tau + Wvv(W) @ g(x) + Wvh(W) @ g(h(x)) + w0v(W))""",
        "(3.5): X_{W,h} is what the visible units feel while the hidden ones are at h(x).",
        explains="X",
    ),
    definition(
        "affine-map",
        "forall(A, x, affine(A)(x) == Abar(A) @ x + a0(A))",
        "(3.7): h_A is the affine map whose matrix is A.",
        explains="affine",
    ),
    definition(
        "membership",
        """forall(W, A, iff(
            member(W, A),
            Whv(W) == Abar(A) @ Wvv(W) and Whh(W) == Abar(A) @ Wvh(W)
            and w0h(W) == Abar(A) @ w0v(W) + a0(A) / tau))""",
        "(3.8): in M, the hidden rows of W are determined by its visible rows and by A.",
        explains="member",
    ),
    definition(
        "lifting",
        """forall(V, A, lift(V, A) == stack(
            V, Abar(A) @ V + (a0(A) / tau) @ beside(1, transpose(origin))))""",
        "The network whose visible rows are V and whose hidden rows are as (3.8) asks.",
    ),
    definition(
        "without-leak",
        "forall(Y, x, unleaked(Y)(x) == Y(x) + x / tau)",
        "What the units have to supply if, with the leak, they are to make the field Y.",
    ),
    background(
        "sum-as-product",
        """forall(S, implies(size(S) == r, exists(V, A, forall(x,
            V @ stack(1, g(x), g(Abar(A) @ x + a0(A))) == output(S, x)))))""",
        "Σ_g(S; x) is the sum of the c_k g(f_k(x)). With r terms it is a matrix product: the c_k "
        "are the last r columns of V, the others are 0, and the f_k are the rows of A.",
        explains="output",
    ),
    definition(
        "tracking",
        """forall(S, psi, K, T, epsilon, iff(tracks(S, psi, K, T, epsilon), forall(
            Y1, xi, x in K, t, implies(
                forall(y, Y1(y) == -y / tau + output(S, y)), solves(xi, Y1), xi(0) == x,
                -T <= t <= T, norm(xi(t) - psi(x)(t)) < epsilon))))""",
        "Each solution of x' = -x/τ + Σ_g(S; x) from K stays within ε of ψ's, for |t| ≤ T.",
    ),
    definition(
        "distance-from-graph",
        """forall(A, u, t,
            gap(A, u)(t) == exp(t / tau) * (hid(u(t)) - affine(A)(vis(u(t)))))""",
        "How far the hidden units are from h_A of the visible ones, with the leak's decay undone.",
    ),
)
