"""The works that the book cites, and the tools and outside results that its checks rely on."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class CitedWork:
    key: str
    mentions: tuple[str, ...]
    """The words by which the text refers to it."""
    says: str

    @property
    def anchor(self) -> str:
        return f"source/{self.key}"


# The details of all but the first are as the thesis lists them.
WORKS = (
    CitedWork(
        "kimura",
        ("Kimura",),
        "M. Kimura, Representations of Dynamical Systems by Recurrent Neural Networks. Doctoral "
        "thesis, Osaka University, 2000. doi:10.11501/3172764. This is 'the thesis' throughout.",
    ),
    CitedWork(
        "beer",
        ("Beer",),
        "R. D. Beer, On the dynamics of small continuous-time recurrent neural networks. Adaptive "
        "Behavior 3 (1995), 469-509.",
    ),
    CitedWork(
        "cybenko",
        ("Cybenko",),
        "G. Cybenko, Approximation by superpositions of a sigmoidal function. Mathematics of "
        "Control, Signals, and Systems 2 (1989), 303-314.",
    ),
    CitedWork(
        "funahashi",
        ("Funahashi",),
        "K. Funahashi, On the approximate realization of continuous mappings by neural networks. "
        "Neural Networks 2 (1989), 183-191.",
    ),
    CitedWork(
        "hirsch",
        ("Hirsch and Smale", "uniqueness for ODEs", "existence and continuation for ODEs"),
        "M. W. Hirsch and S. Smale, Differential Equations, Dynamical Systems and Linear Algebra. "
        "Academic Press, 1974. For the solutions of ODEs.",
    ),
    CitedWork(
        "hornik",
        ("Hornik, Stinchcombe and White",),
        "K. Hornik, M. Stinchcombe and H. White, Multilayer feedforward networks are universal "
        "approximators. Neural Networks 2 (1989), 359-366.",
    ),
    CitedWork(
        "matsushima",
        ("Matsushima", "flows of vector fields"),
        "Y. Matsushima, Differentiable Manifolds. Marcel Dekker, 1972. For the flows of fields.",
    ),
    CitedWork(
        "sussmann",
        ("Sussmann",),
        "H. J. Sussmann, Uniqueness of the weights for minimal feedforward nets with a given "
        "input-output map. Neural Networks 5 (1992), 589-593.",
    ),
)

TOOLS = (
    CitedWork(
        "z3",
        ("z3",),
        "z3 is a program that decides whether a formula follows from others.",
    ),
    CitedWork(
        "arb",
        ("ball arithmetic", "IEEE 754 double precision"),
        "Ball arithmetic computes with a number and a bound on its error, so the true value is "
        "always enclosed. We use Arb, and floating-point numbers whose rounding errors are "
        "bounded.",
    ),
    CitedWork(
        "krawczyk",
        ("Krawczyk test",),
        "The Krawczyk test is Newton's method on a box. If it maps the box into its interior, the "
        "box holds exactly one solution.",
    ),
    CitedWork(
        "hermite",
        ("transcendence of e",),
        "Hermite's theorem: no polynomial with rational coefficients, other than 0, vanishes at e.",
    ),
    CitedWork(
        "covering",
        ("covering spaces",),
        "Covering spaces: a finite group that acts smoothly and freely on a manifold has a "
        "manifold as its quotient.",
    ),
    CitedWork(
        "deviation",
        ("deviation lemma",),
        "The deviation lemma: if the hidden state can differ from h(x) only within a subspace, "
        "and the visible units feel no such difference, the pair produces a dynamical system.",
    ),
    CitedWork(
        "lumping",
        ("lumping lemma",),
        "The lumping lemma: units whose arguments are equal or opposite on an affine space that "
        "the field keeps stay so along each trajectory in it, which confines the span V.",
    ),
)
