"""Changes one token of a function at a time."""

import ast
import copy
import inspect

_OPERATORS = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.LtE),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add, ast.Div),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.USub: (ast.UAdd,),
}
_PAIRS = "min max, a b, x y, dx dy, nx ny, width height, left right, top bottom, up down, first second, low high, p q"
_WORDS = {one: other for pair in _PAIRS.split(", ") for one, other in (pair.split(), pair.split()[::-1])}


def _changes(node):
    """(field, new value)."""
    if isinstance(node, ast.Compare):
        return [("ops", [new(), *node.ops[1:]]) for new in _OPERATORS.get(type(node.ops[0]), ())]
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.UnaryOp):
        return [("op", new()) for new in _OPERATORS.get(type(node.op), ())]
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return [("value", not node.value if isinstance(node.value, bool) else node.value ^ 1)]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in _WORDS:
        return [("id", _WORDS[node.id])]
    return [("attr", _WORDS[node.attr])] if isinstance(node, ast.Attribute) and node.attr in _WORDS else []


def mutants(function):
    """Yields the changed line, and the function with it."""
    tree = ast.parse(inspect.getsource(function))
    tree.body[0].decorator_list = []
    original = ast.unparse(tree).splitlines()
    for place, node in enumerate(ast.walk(tree)):
        for field, value in _changes(node):
            changed, names = copy.deepcopy(tree), dict(function.__globals__)
            setattr(list(ast.walk(changed))[place], field, value)
            exec(source := ast.unparse(changed), names)
            line = next(new for old, new in zip(original, source.splitlines(), strict=True) if old != new)
            yield line.strip(), names[function.__name__]
