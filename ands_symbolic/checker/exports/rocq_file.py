"""A Rocq file that states a claim about real functions and proves it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from importlib import resources
from importlib.util import find_spec
from pathlib import Path

from gmpy2 import mpq

from ...exact.balls import ball_sign, enclose, precision, real_roots, rising, to_mpq
from ...exact.conditions import Condition
from ...exact.fold import Fold
from ...exact.functions import opaque
from ...exact.real import Atom, Real, Scalar, atoms, dot, parameter, parameters, total
from ...exact.vectors import Matrix, Vector
from ...exact.writing import brief
from ...model.activations import TANH, Activation
from ...model.representation import Representation
from ...runtime.errors import Undecided
from ..claim import Claim
from .notation import WIDTH, CodeFile

_ACTIVATIONS = ("tanh", "sigmoid", "atan")
_RELATIONS = {"==": "=", "!=": "<>"}
_KEYWORDS = (
    "as at by cofix else end exists exists2 fix for forall fun if IF in let match mod return then "
    "using where with Axiom CoFixpoint Definition Fixpoint Hypothesis Parameter Prop SProp Set "
    "Theorem Type Variable"
)
MOST_BITS = 4096
_SPARE_BITS = 64
"""For the rounding errors of a long sum."""

_TACTICS = """\
Ltac bound := {bound}.
Ltac divisor :=
  solve [assumption | lra | bound | nra
        | intro; match goal with H : _ <> 0 |- _ => apply H; nra end].
Ltac algebra :=
  match goal with
  | |- ?u = ?u => reflexivity
  | _ => solve [field{relations}; repeat split; divisor] || fail 1 "the two sides differ"
  end.
Definition all_relations := {conjunction}.
Ltac one_unit :=
  try apply sigmoid_is;
  lazymatch goal with
  | |- ?f _ = ?f _ => apply f_equal
  | |- ?f _ = - ?f _ => apply odd_opposite; [exact tanh_odd || exact atan_opp|]
  | |- ?f _ = 0 => apply odd_zero; [exact tanh_odd || exact atan_opp|]
  end; algebra.
Ltac compare :=
  lazymatch goal with
  | |- True => exact I
  | |- _ <= _ <= _ => solve [lra | bound]
  | |- _ /\\ _ => split; compare
  | |- 0 - _ * 0 <> 0 \\/ _ => right; compare
  | |- _ \\/ _ => first [left; compare | right; compare]
  | |- _ = _ => algebra
  | |- _ < _ => apply Rminus_gt_0_lt; solve [lra | bound]
  | |- _ => solve [lra | bound]
  end."""


class RocqFile(CodeFile):
    """Its proofs may use the tactics above, and those of the libraries in ``rocq/``."""

    power, separator = "^", "; "

    def __init__(self, claim: Claim) -> None:
        super().__init__(claim)
        self.libraries = ["Networks"]
        self.bits = 0
        """The precision of interval arithmetic, or 0 if there is none."""
        self._hypotheses: list[str] = []
        self._formal: Fold[Scalar] = Fold(mpq, _as_variable, add=total)

    def fraction(self, x: mpq) -> str:
        return f"{x.numerator}/{x.denominator}"

    def function(self, atom: Atom, argument: str) -> str:
        argument = argument if re.fullmatch(r"[\w']+", argument) else f"({argument})"
        match atom.kind:
            case "pi":
                return "PI"
            case "radical" if atom.data == 2:
                return f"(sqrt {argument})"
            case "radical" if atom.parameters:
                raise Undecided("Rocq's real powers are wrong at 0, which a parameter may reach")
            case "radical":
                return f"(Rpower {argument} (/ {atom.data}))"
            case "root":
                return f"root'{len(self.atoms)}"
            case "exp" | "log" | "tanh":
                return f"({atom.kind.replace('log', 'ln')} {argument})"
            case "opaque":
                return f"({self.activation(atom.data)} {argument})"
        raise atom.unexpected("a Rocq file")

    def activation(self, g: Activation) -> str:
        if g.function not in _ACTIVATIONS:
            raise Undecided(f"a Rocq file has no definition of {g.name}")
        return g.function

    def assume(self, conditions: Iterable[Condition]) -> None:
        for c in dict.fromkeys(conditions):
            relation = _RELATIONS.get(c.relation, c.relation)
            self._hypotheses.append(f"{self.scalar(c.value)} {relation} 0")

    def matrix(self, name: str, rows: Matrix) -> None:
        self.add(f"Definition {name} : list (list R) := {self.rows(rows)}.")

    def model(self, name: str, mu: Representation) -> str:
        """Define a model, and return its field."""
        self.assume(mu.assumptions)
        parts = (("L", mu.linear), ("Wv", mu.rows), ("A", mu.a))
        fields = ";\n".join(f"  {part} := {self.rows(rows)}" for part, rows in parts)
        self.add(f"Definition {name} := {{|\n{fields} |}}.", "")
        return f"vector_field {self.activation(mu.g)} {name}"

    def theorem(self, name: str, statement: str, *proof: str) -> None:
        self.add(
            f"Theorem {name} :\n  {statement}.", "Proof.", *(f"  {s}" for s in proof), "Qed.", ""
        )

    def variables(self, letter: str, count: int) -> tuple[Vector, str]:
        """Scalars for bound variables, and their binder. No user's name has a prime."""
        names = [f"{letter}'{k}" for k in range(1, count + 1)]
        xs = tuple(map(parameter, names))
        self.atoms |= {atom: atom.data for x in xs for atom in atoms(x)}
        return xs, f"({' '.join(names)} : R)" if names else "(_ : unit)"

    def units(self, g: Activation, rows: Matrix, x: Vector) -> tuple[list[str], Vector]:
        """The units' values as ``one_unit`` proves them, and as scalars.

        Each is written with an odd function of one of u and -u, so like units share an atom.
        """
        written, values = [], []
        self.activation(g)  # refuses others; of those that it knows, only sigmoid has an offset
        offset, height, steepness = g.in_tanh or (0, 1, 1)
        for row in rows:
            value = opaque(TANH if g.in_tanh else g, dot(row, (mpq(1), *x)) * steepness)
            if g.in_tanh:
                value = Fold(mpq, lambda atom, _: Atom("tanh", atom.arg).real())(value)
            odd = self.scalar(value)
            written.append(f"(1 + {odd})/2" if offset else odd)
            values.append(value * height + offset)
        return written, tuple(values)

    def require_identity(self, xs: Sequence[Scalar], ys: Sequence[Scalar]) -> None:
        """Refuse unless x·y = 0 by what ``algebra`` knows: field laws, and the powers of roots."""
        if rest := dot(map(self._formal, xs), map(self._formal, ys)):
            raise Undecided(
                "a Rocq file has only polynomial arithmetic, and this claim needs a further "
                f"identity: that {brief(rest)} is 0"
            )

    def takes_signs(self, values: Iterable[Scalar]) -> None:
        """Announce the numbers that ``compare`` must tell from 0, where they are not plainly 0."""
        for x in values:
            if isinstance(x, Real):
                self.bits = max(self.bits, _bits_for_sign(x))

    def text(self) -> str:
        body = "\n".join(self.lines)
        # Rocq does not cancel long numbers before it rounds them. A digit has under 4 bits.
        bits = 2 * self.bits + _SPARE_BITS + 4 * max(map(len, re.findall(r"\d+", body)))
        roots, relations = self._roots(bits)
        bound = f"unfold sigmoid, tanh, sinh, cosh, Rpower; interval with (i_prec {bits})"
        needs_intervals = bool(self.bits or any(not a.parameters for a in self.atoms))
        names = [f"relation'{k}" for k in range(len(relations))]
        first, rest = _TACTICS.format(
            bound=bound if needs_intervals else "fail",
            relations=f" [{' '.join(names)}]" * bool(names),
            conjunction="".join(f"(conj {name} " for name in names) + "I" + ")" * len(names),
        ).split("Ltac algebra")
        section = [
            "Section Claim.",
            *(f"Variable {name} : R." for name in self.names.values()),
            *(
                f"Hypothesis given'{k} : {h}."
                for k, h in enumerate(dict.fromkeys(self._hypotheses))
            ),
            *roots,
            first.strip(),
            *(f"Lemma relation'{k} : {relation}" for k, relation in enumerate(relations)),
            f"Ltac algebra{rest}\n",
            "(** * The claim *)\n",
            f"{body}End Claim.",
        ]
        libraries = [_library(name) for name in self.libraries]
        imports = ["From Interval Require Import Tactic."] * needs_intervals
        code = "\n".join(section)
        words = re.findall(r"[\w']+", re.sub(r"(?s)\(\*.*?\*\)", "", code))
        defined = re.findall(_DEFINED, "".join(libraries))
        code, notes = self.with_names(code, {*words, *defined, *_KEYWORDS.split()})
        guide = "The definitions come first, and the theorem last. Compile this file with coqc."
        comment = "\n".join([*self.heading(), *notes, "", *textwrap.wrap(guide, WIDTH)])
        comment = re.sub(r'\(\*|\*\)|"', lambda found: " ".join(found[0].strip('"')), comment)
        return "\n\n".join([f"(* {comment} *)", *imports, *libraries, code]) + "\n"

    def _roots(self, bits: int) -> tuple[list[str], list[str]]:
        """Declarations of the roots of polynomials, and the rule for each power, with its proof."""
        declared, relations = [], []
        for atom, name in list(self.atoms.items()):
            if atom.rule is None:
                continue
            degree, rule = atom.rule
            power, reduced = f"{name}^{degree}", self._polynomial(rule)
            if atom.kind == "root":
                declared += self._root(atom, power, reduced, bits)
                proof = f"exact {name}_solves"
            elif degree == 2:
                proof = "apply pow2_sqrt; divisor"
            else:
                proof = f"replace (/ {degree}) with (/ INR {degree}) by (simpl; field); "
                proof += "apply radical_power; divisor"
            relations.append(f"{power} = {reduced}.\nProof. {proof}. Qed.")
        return declared, relations

    def _root(self, atom: Atom, power: str, reduced: str, bits: int) -> list[str]:
        """Any root between two rationals, after a proof that there is one."""
        name, ball = self.atoms[atom], real_roots(atom.data[1], bits)[atom.data[0] - 1]
        low, high = (self.scalar(to_mpq(ball) + side * to_mpq(ball.rad())) for side in (-1, 1))
        between, solves = f"{low} <= {name} <= {high}", f"{power} = {reduced}"
        return [
            f"Lemma {name}_exists : exists {name}, {between} /\\ {solves}.",
            "Proof.",
            f"  destruct (IVT_cor (fun {name} => {power} - ({reduced})) ({low}) ({high}))",
            "    as (z & ? & ?); [reg | lra | lra | exists z; lra].",
            "Qed.",
            f"Variable {name} : R.",
            f"Hypothesis {name}_between : {between}.",
            f"Hypothesis {name}_solves : {solves}.",
        ]


_DEFINED = r"(?:Definition|Fixpoint|Lemma|Theorem|Record|Inductive|Notation|\|) (\w+)"


def _as_variable(atom: Atom, _: Fold[Scalar]) -> Scalar:
    """Our arithmetic also knows that exp(a)·exp(b) = exp(a + b), so exp must be hidden from it."""
    return parameter(brief(atom.real(), len(atom.key) * 2)) if atom.kind == "exp" else atom.real()


def _bits_for_sign(x: Real) -> int:
    for bits in rising(MOST_BITS) if not parameters(x) else ():
        with precision(bits):
            # A ball can be tight around a tiny number, but Rocq gets it as a difference.
            if ball_sign(ball := enclose(x)) and abs(ball) * 2**bits > 1:
                return bits
    raise Undecided(f"a Rocq file cannot tell {brief(x)} from 0 with {MOST_BITS:,} bits")


def _library(name: str) -> str:
    """Sussmann's lemma is copied as text from ``proofs/``, which is located but not imported."""
    if name != "Sussmann":
        return resources.files(__package__).joinpath(f"rocq/{name}.v").read_text("utf-8").strip()
    spec = find_spec("ands_symbolic.proofs")
    if spec is None or spec.origin is None:
        raise Undecided("this installation lacks the proof of Lemma 4.3")
    return (Path(spec.origin).parent / "rocq/library/Sussmann.v").read_text("utf-8").strip()
