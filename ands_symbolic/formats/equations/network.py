"""The model that an equation file describes: an A-NDS if it is one."""

from __future__ import annotations

import warnings

from ...exact.ambiguity import DoubtfulName, read_stored, refuse
from ...exact.reading import Reader, at_fault
from ...exact.real import all_atoms, parameters
from ...exact.tokens import names_in
from ...model.parameters import like_states
from ...model.representation import Representation
from ...model.system import SmoothSystem
from ...runtime.errors import OutsideFamily, Undecided
from ..assembly import assembled
from ..disk import check_entries
from .biases import glued_or_indexed, only_in_biases, other_state_terms
from .names import check_names, undeclared, without_exponents
from .source import Source
from .system import read_assumptions, system_of
from .terms import Terms
from .writer import equation_lines


def from_equations(text: str) -> Representation | SmoothSystem:
    """The model in some text. In an A-NDS, each argument of g, as written, is one unit.

    >>> mu = from_equations("2x' = -x + tanh(x) + tanh(2x) - tanh(x + x)")
    >>> mu
    Representation([[0, '1/2', '1/2', '-1/2']], [[0, 2], [0, 2]], tau=2)
    """
    mu, unused = read_stored(
        lambda: _read(text), lambda read, names: _was_saved(text, read[0], names)
    )
    for name in unused:
        warnings.warn(f"{name} is defined, but nothing uses it", DoubtfulName, stacklevel=3)
    return mu


def _read(text: str) -> tuple[Representation | SmoothSystem, list[str]]:
    """The model, and the constants that the file does not use."""
    source = Source(text)
    try:
        return _network(source, len(text))
    except OutsideFamily as fault:
        outside = str(fault)
    check_entries(2 * len(source.states) ** 2)  # a smooth system is written out, zeros and all
    return system_of(source, outside)


def _network(source: Source, length: int) -> tuple[Representation, list[str]]:
    for name in source.readouts:
        raise OutsideFamily(f"line {source.given[name].line}: an A-NDS has no readout")
    terms = Terms(source, length)
    sides = [terms.of(source.derivative(state)) for state in source.states]
    assumptions = read_assumptions(source, terms.reader)
    terms.confirm_signs(assumptions)
    unused = check_names(source)
    try:
        mu = assembled(sides, terms.ordered_units(), terms.add)
    except Undecided as error:
        raise at_fault(error, "the constant terms cannot be added") from None
    mu = mu.replace(states=source.states, assumptions=assumptions)
    free = [name for name in mu.parameters if name not in source.declared]
    for name, fault in glued_or_indexed(mu, free).items():
        raise undeclared(source, name, fault)
    for name, fault in other_state_terms(mu, free, source.known).items():
        refuse(undeclared(source, name, fault), name)
    return mu, unused


def _was_saved(text: str, mu: Representation | SmoothSystem, doubtful: set[str]) -> bool:
    """Whether the text is what release 0.1 saved for this model, to the letter.

    A file typed by hand may be that too. So a bias X beside a state x is refused all the same
    where it was a misreading even when it was saved: in tanh(X), or if x itself is never used.
    An assumption on X shows that it is a parameter.
    """
    if isinstance(mu, SmoothSystem):
        return False
    *lines, last = text.replace("\r\n", "\n").split("\n")
    statements = [line for line in lines if not line.startswith(("parameter ", "assume "))]
    if last or statements != equation_lines(mu):
        return False
    for line in lines:
        if line.startswith("assume "):
            conditions = Reader().conditions(line.removeprefix("assume "))
            if line != without_exponents(f"assume {conditions[0]}", mu.states):
                return False
    doubtful = doubtful.difference(*(parameters(c.value) for c in mu.assumptions))
    atoms = [atom for x in mu.formulas for atom in all_atoms(x) if atom.kind == "tanh"]
    in_tanh = doubtful & frozenset().union(*(atom.parameters for atom in atoms))
    used = names_in(" ".join(line.partition("=")[2] for line in statements))
    misread = mu.taken_for_states(in_tanh) | other_state_terms(mu, in_tanh, ())
    misread |= like_states(doubtful, set(mu.states).difference(used))
    return not only_in_biases(mu, misread)
