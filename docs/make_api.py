"""Write docs/api.md from the docstrings: ``uv run python docs/make_api.py``."""

import ast
import dataclasses
import inspect
import re
import sys
from functools import cache
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import ands_symbolic
from ands_symbolic import Representation, Result, Verdict

PAGE = Path(__file__).with_name("api.md")
OPENING = """\
<!-- Written by docs/make_api.py from the docstrings. Edit those, and run it again. -->

# API reference

To look up a call's arguments and what it returns, find it here. [Python](python.md) explains what \
all calls share: exact numbers, answers, `timeout` and `progress`. Import each name from \
`ands_symbolic`, unless its section names a module.
"""

# The public names by topic, each with its page of the manual. A test sees that none is left out.
TOPICS = {
    ("Models", "formats.md"): "load loads save Representation Pair",
    ("Smooth systems and inputs", "systems.md"): (
        "SmoothSystem Schedule UnknownConstant UnknownSignal load_inputs"
    ),
    ("Trained networks", "trained-networks.md"): (
        "from_mlp from_torch from_ctrnn from_low_rank to_numpy"
    ),
    ("Answers and errors", "python.md#answers"): "Result Verdict Enclosure BadInput Undecided",
    ("Algebra", "algebra.md"): (
        "equivalent minimal reduce canonical Symmetry orbit minimal_models member affine_maps "
        "independent"
    ),
    ("Changes of coordinates", "coordinates.md"): "Change symmetries",
    ("Trajectories", "flows.md"): "flow reach Reachability ReachWitness",
    ("Long-run behaviour", "dynamics.md"): (
        "equilibria cycle converges Convergence LimitSet Destination bifurcations Bifurcations"
    ),
    ("Pairs", "nds.md"): "nds crossing",
    ("Observations", "learning.md"): "learn identify",
    ("Error bounds", "approximation.md"): "approximate compress within",
    ("Claims and certificates", "claims.md"): "decide verify report check",
    ("Counterexamples", "counterexamples.md"): "counterexample falsify disguise",
    ("Teaching", "teaching.md"): "Tutor Classroom",
    ("Pictures", "pictures.md"): "plot bifurcation_diagram figure save_figure",
}
# What the manual uses from other modules. None stands for the module's `__all__`.
MODULES = {
    "search.strategies": None,
    "search.screening": "rough_equilibria",
    "algebra.group": "permutation_group",
    "lemmas.draft": "Draft",
    "logic.deduction": "problem",
}
# These classes also serve the engines. Only the members named here are the interface.
MEMBERS = {
    "Representation": (
        "n r states activation parameters assumptions Wv A L tau W x vector_field subs assuming "
        "transformed equations latex"
    ),
    "Pair": "n r states activation parameters W A tau network lift representation subs assuming",
    "SmoothSystem": "n states parameters readouts vector_field subs assuming equations latex",
    "Canonical": "",
    "Schedule": "",
    "FloatField": "jacobian",
    "Result": "rests_on parameters headline latex to_json",
    "Verdict": "status reason assumptions certificate",
    "Enclosure": "mid rad contains overlaps latex to_json",
    "Symmetry": "permutation flips identity theta transposition inverse latex to_json",
    "Change": "P q s inverse latex to_json",
    "Tutor": "do open next screen board",
    "Classroom": "link class_link lecturer_link wait close",
    "Draft": "add undo conclude checked known goal",
}
MADE_BY_USERS = (
    *("Representation", "Pair", "Symmetry", "Change", "Tutor", "Classroom", "Draft"),
    *("Schedule", "UnknownConstant", "UnknownSignal"),
)
# Not listed for a kind of answer: what all answers share, and what only serves to print one.
UNLISTED = {
    *dir(Verdict),
    *(field.name for field in dataclasses.fields(Verdict)),
    *("of", "all_lines", "printed_digits", "tally", "a", "classes", "zero", "listed", "only_case"),
}


def markdown(docstring):
    """Examples go into fences, and characters of formulas that Markdown would take are escaped."""
    paragraphs = []
    for paragraph in inspect.cleandoc(docstring or "").split("\n\n"):
        prose, prompt, example = paragraph.partition(">>> ")
        if prose.startswith("    "):
            paragraphs.append(prose)
        elif prose:
            parts = re.split(r"(?<!\n[-*])\s*\n\s*(?![-*] )| {2,}", prose.strip())
            pieces = " ".join(parts).split("``")
            pieces[::2] = [
                re.sub(r"(?<=\w)\*(?=\w)|~|<(?=\w)", r"\\\g<0>", text) for text in pieces[::2]
            ]
            paragraphs.append("`".join(pieces))
        if prompt:
            paragraphs.append(f"```pycon\n{prompt}{example}\n```")
    return "\n\n".join(paragraphs)


def call(name, function):
    """The signature, without the types: most arguments take text, lists or arrays alike."""
    given = inspect.signature(function).parameters.values()
    shown = [p.replace(annotation=p.empty) for p in given if not re.match("_|self$", p.name)]
    text = str(inspect.Signature(shown))
    return name + re.sub(r"=(?:<[^>]*>|\w+\([^()]*\))", "=...", text)


def wrapped(signature, width=96):
    lines = [""]
    for part in re.split(r"(?<=,) (?=[\w*]+(?:[=,)]|$))", signature):
        if len(lines[-1] + part) > width:
            lines.append("    ")
        lines[-1] += part + " "
    return "\n".join(line.rstrip() for line in lines)


def returned(function):
    """The package's own classes that the function returns, by its annotation."""
    module = sys.modules[function.__module__]
    scope = dict(vars(module))
    names = str(inspect.signature(function).return_annotation).split(" | ")
    for node in ast.walk(ast.parse(inspect.getsource(module))):  # imports only for annotations
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            if alias.name in names and alias.name not in scope:
                source = import_module("." * node.level + node.module, module.__package__)
                scope[alias.name] = getattr(source, alias.name)
    return [scope[name] for name in names if is_ours(scope.get(name))]


def is_ours(cls):
    return inspect.isclass(cls) and cls.__module__.startswith("ands_symbolic")


@cache
def remarks(cls):
    """What follows each attribute where it is declared: a docstring, or a comment."""
    found = {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        source = inspect.getsource(base)
        found |= re.findall(r"^(?:    | +self\.)(\w+) *[:=].*  # (?!noqa|type:)(.*)", source, re.M)
        for first, second in pairwise(ast.parse(source).body[0].body):
            if isinstance(first, ast.AnnAssign | ast.Assign) and isinstance(second, ast.Expr):
                found[re.match(r"\w+", ast.unparse(first))[0]] = second.value.value
    return {name.lstrip("_"): text for name, text in found.items()}  # `_x` is shown as `x`


def member_row(cls, name):
    member = inspect.getattr_static(cls, name, None)
    described = getattr(member, "fget", None) or getattr(member, "func", None)
    shown = name
    if inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
        described = getattr(cls, name)
        shown = call(name, described)
    text = markdown(inspect.getdoc(described) if described else "") or markdown(
        remarks(cls).get(name)
    )
    return shown, text.split("\n\n")[0].replace("|", r"\|")


def members(cls):
    if cls.__name__ in MEMBERS:
        names = MEMBERS[cls.__name__].split()
    else:
        own = filter(is_ours, cls.__mro__)
        names = [name for base in own for name in (*inspect.get_annotations(base), *vars(base))]
        names = [name for name in dict.fromkeys(names) if name[0] != "_" and name not in UNLISTED]
    rows = [member_row(cls, name) for name in names]
    bare = ", ".join(f"`{shown}`" for shown, text in rows if not text)
    table = "\n".join(f"| `{shown}` | {text} |" for shown, text in rows if text)
    if table:
        yield f"| member | meaning |\n| --- | --- |\n{table}"
    if bare:
        yield f"{'Further members' if table else 'Members'}: {bare}."


def heading(name, value):
    """The word keeps the anchors of ``flow`` and ``Flow`` apart."""
    return f"class {name}" if inspect.isclass(value) else name


def link(name, value):
    return f"[`{name}`](#{heading(name, value).lower().replace(' ', '-')})"


def entry(name, value):
    yield f"### {heading(name, value)}"
    if not callable(value):
        yield f"`{tuple(value)!r}`"
    elif not inspect.isclass(value):
        yield f"```text\n{wrapped(call(name, value))}\n```"
        yield markdown(value.__doc__)
        if classes := returned(value):
            yield f"Returns {' or '.join(link(c.__name__, c) for c in classes)}."
    else:
        if name in MADE_BY_USERS:
            yield f"```text\n{wrapped(call(name, value))}\n```"
        if not (value.__doc__ or "").startswith(f"{name}("):  # a dataclass makes up such a one
            yield markdown(value.__doc__)
        if base := next(
            (b for b in (Representation, Verdict, Result) if b in value.__mro__[1:]), None
        ):
            yield f"It is a {link(base.__name__, base)}."
        yield from members(value)


def sections():
    """Each section's title, its first line, and its objects by name."""
    listed = [getattr(ands_symbolic, name) for name in ands_symbolic.__all__]

    def with_results(module, names):
        objects = {}
        for name in names:
            value = objects[name] = getattr(module, name)
            for cls in returned(value) if inspect.isfunction(value) else ():
                if cls not in listed:
                    listed.append(cls)
                    objects[cls.__name__] = cls
        return objects

    for (title, manual), names in TOPICS.items():
        yield title, f"See [the manual]({manual}).", with_results(ands_symbolic, names.split())
    for path, names in MODULES.items():
        module = import_module(f"ands_symbolic.{path}")
        objects = with_results(module, names.split() if names else module.__all__)
        yield f"Module {path}", f"Import these from `{module.__name__}`.", objects


def page():
    index, body = ["| topic | names |", "| --- | --- |"], []
    for title, first_line, objects in sections():
        anchor = title.lower().replace(" ", "-").replace(".", "")
        exported = [name for name in objects if getattr(ands_symbolic, name, 0) is objects[name]]
        names = ", ".join(link(name, objects[name]) for name in exported)
        names = names or ", ".join(f"`{name}`" for name in objects)
        index.append(f"| [{title}](#{anchor}) | {names} |")
        body += [f"## {title}", first_line]
        body += [text for name, value in objects.items() for text in entry(name, value) if text]
    return "\n\n".join([OPENING.strip(), "\n".join(index), *body]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
