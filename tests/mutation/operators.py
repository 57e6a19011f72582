"""Rewrite a module so that it holds all its mutants, each behind a switch.

The rewritten code calls the functions of ``switches``, under the name ``_mutants``. Only the bodies
of functions are changed, and no message is.
"""

import ast
import copy
from collections import Counter
from typing import NamedTuple

OPPOSITES = [
    ("all", "any"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("lower", "upper"),
    ("low", "high"),
    ("floor", "ceil"),
    ("magnitude", "clearance"),
    ("contains", "overlaps"),
]
OPPOSITE = dict(OPPOSITES) | {b: a for a, b in OPPOSITES}
WRAPPERS = {"abs", "safe", "upward", "sorted", "set", "reversed"}
"""Calls that are replaced by their first argument."""
NO_EFFECT = {"spend", "report", "confirm"}
"""Calls that are not dropped: two only keep time, and the third has its fact forced instead."""
BOUNDARY = {"Lt": "LtE", "LtE": "Lt", "Gt": "GtE", "GtE": "Gt"}


class Mutant(NamedTuple):
    name: str
    """It stays the same when other lines of the file change."""
    line: int


def filled(template, **parts):
    """The expression ``template``, with syntax trees in the place of these names."""

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node):
            return parts.get(node.id, node)

    return Fill().visit(ast.parse(template, mode="eval").body)


def called(node):
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", None)


def is_text(node):
    if isinstance(node, ast.BinOp):
        return is_text(node.left) or is_text(node.right)
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def is_constant(node):
    return isinstance(node, ast.Constant) or getattr(node, "id", "").startswith(("_", "UP"))


def arithmetic(node):
    """Other expressions for a binary operation, with what each changes."""
    a, b = node.left, node.right
    match node.op:
        case ast.Add() | ast.BitAnd() | ast.BitOr():
            yield "right term dropped", a
            if not (isinstance(a, ast.BinOp) and type(a.op) is type(node.op)) and not is_constant(
                b
            ):
                yield "left term dropped", b
        case ast.Sub() if isinstance(b, ast.Constant):
            yield "right term dropped", a
        case ast.Sub():
            yield "- to +", filled("a + b", a=a, b=b)
        case ast.Mult() if is_constant(a) or is_constant(b):
            yield "factor dropped", b if is_constant(a) else a
        case ast.Div() if is_constant(b):
            yield "divisor doubled", filled("a / (2 * b)", a=a, b=b)


def replacements(node):
    """Other expressions for this one, with what each changes."""
    match node:
        case ast.BinOp() if not is_text(node):
            yield from arithmetic(node)
        case ast.UnaryOp(ast.USub(), operand) if not isinstance(operand, ast.Constant):
            yield "sign dropped", operand
        case ast.Attribute(value, name, ast.Load()) if name in OPPOSITE:
            yield f"to {OPPOSITE[name]}", ast.Attribute(value, OPPOSITE[name], ast.Load())
        case ast.Call(ast.Name("min" | "max" as name), args, keywords):
            yield f"to {OPPOSITE[name]}", ast.Call(filled(OPPOSITE[name]), args, keywords)
        case ast.Call(ast.Attribute(value, "widened")):
            yield "not widened", value
        case ast.Call(args=[first, *_]) if called(node) in WRAPPERS:
            yield f"{called(node)} dropped", first


class Mutator(ast.NodeTransformer):
    """Appends to ``mutants``. A mutant's switch is its place in that list."""

    def __init__(self, path, mutants):
        self.path, self.mutants = path, mutants
        self.function, self.seen = None, Counter()

    def new(self, change, node):
        name = f"{self.path} {self.function}: {change}: {ast.unparse(node)}"
        self.seen[name] += 1
        again = f" #{self.seen[name]}" * (self.seen[name] > 1)
        self.mutants.append(Mutant(name + again, node.lineno))
        return len(self.mutants) - 1

    def switch(self, change, node):
        k = self.new(change, node)
        return filled(f"{k} in _mutants.live and _mutants.is_on({k})")

    def forced(self, node, *values):
        switches = {self.new(f"always {value}", node): value for value in values}
        node = self.visit(node)
        for k, value in switches.items():
            node = filled(f"_mutants.forced({k}, x, {value})", x=node)
        return node

    def shortened(self, items):
        switches = {end: self.switch(f"{end} skipped", items) for end in ("first", "last")}
        plain, items = copy.deepcopy(items), self.visit(items)
        for end, switch in switches.items():
            items = ast.IfExp(switch, filled(f"_mutants.without_{end}(x)", x=plain), items)
        return items

    def visit(self, node):
        if self.function is None and not isinstance(node, ast.FunctionDef):
            return self.generic_visit(node)
        if isinstance(node, ast.JoinedStr | ast.Raise | ast.pattern | ast.arguments):
            return node
        others = [(self.switch(how, node), copy.deepcopy(x)) for how, x in replacements(node)]
        node = super().visit(node)
        for switch, other in others:
            node = ast.IfExp(switch, other, node)
        return node

    def visit_FunctionDef(self, node):
        outer, self.function = self.function, node.name
        if node.returns and ast.unparse(node.returns) == "bool":
            last = node.body[-1]
            last.decides = isinstance(last, ast.Return) and not isinstance(last.value, ast.Constant)
        node.body = list(map(self.visit, node.body))
        self.function = outer
        return node

    def visit_Return(self, node):
        if getattr(node, "decides", False):
            return ast.Return(self.forced(node.value, True, False))
        return self.generic_visit(node)

    def visit_AnnAssign(self, node):
        node.value = node.value and self.visit(node.value)
        return node

    def visit_If(self, node):
        only_refuses = isinstance(node.body[-1], ast.Raise)
        test = self.forced(node.test, *([False] if only_refuses else [False, True]))
        return ast.If(test, list(map(self.visit, node.body)), list(map(self.visit, node.orelse)))

    def visit_IfExp(self, node):
        test = self.forced(node.test, False, True)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))

    def visit_BoolOp(self, node):
        neutral = isinstance(node.op, ast.And)
        return ast.BoolOp(node.op, [self.forced(x, neutral) for x in node.values])

    def visit_For(self, node):
        node.iter, node.body = self.shortened(node.iter), list(map(self.visit, node.body))
        return node

    def visit_comprehension(self, node):
        node.iter = self.shortened(node.iter)
        node.ifs = [self.forced(test, False, True) for test in node.ifs]
        return node

    def visit_Compare(self, node):
        signs, others = [type(op).__name__ for op in node.ops], {}
        if not {*signs} <= {*BOUNDARY, "Eq", "NotEq"} or signs in (["Eq"], ["NotEq"]):
            return self.generic_visit(node)
        for i, sign in enumerate(signs):
            for other in [BOUNDARY.get(sign), "Anything" * (len(signs) > 1)]:
                if other:
                    k = self.new(f"comparison {i + 1} to {other}", node)
                    others[k] = [*signs[:i], other, *signs[i + 1 :]]
        sides = ast.List([self.visit(x) for x in (node.left, *node.comparators)], ast.Load())
        return filled(f"_mutants.compared({signs}, {others}, sides)", sides=sides)

    def visit_Call(self, node):
        match node:
            case ast.Call(ast.Name("confirm"), [fact, message]):
                return ast.Call(node.func, [self.forced(fact, True), message], [])
            case ast.Call(ast.Name("all" | "any" as name), [items]):
                k = self.new(f"to {OPPOSITE[name]}", node)
                return filled(f"_mutants.quantified({k}, {name}, x)", x=self.visit(items))
        return self.generic_visit(node)

    def dropped(self, node):
        return ast.If(self.switch("dropped", node), [ast.Pass()], [self.generic_visit(node)])

    def visit_Expr(self, node):
        acts = called(node.value) not in {None, *NO_EFFECT}
        return self.dropped(node) if acts else self.generic_visit(node)

    def visit_AugAssign(self, node):
        return node if is_text(node.value) else self.dropped(node)

    def visit_Continue(self, node):
        return ast.If(self.switch("to break", node), [ast.Break()], [node])


def with_mutants(source, path, mutants):
    tree = ast.fix_missing_locations(Mutator(path, mutants).visit(ast.parse(source)))
    for node in ast.walk(tree):  # templates bring line numbers of their own
        if hasattr(node, "lineno"):
            node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0
    return tree
