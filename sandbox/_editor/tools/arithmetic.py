"""A number as typed in a field, where "272+8" means 280. It is parsed, never run."""

import ast
import operator
import re
from collections.abc import Callable

from ..._formats.text import fields
from ..._geometry import checks

_OPERATIONS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_RELATIVE = {"+=": operator.add, "-=": operator.sub, "*=": operator.mul, "/=": operator.truediv}
# As a German or French keypad types it. Before three digits it might part thousands, and is refused.
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)(?!\d{3}(?!\d))")
_LONGEST = 200  # characters, which also bounds the nesting


def _value(node: ast.expr) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return float(node.value)
    if isinstance(node, ast.UnaryOp) and type(node.op) in _OPERATIONS:
        return _OPERATIONS[type(node.op)](_value(node.operand))
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        return _OPERATIONS[type(node.op)](_value(node.left), _value(node.right))
    raise SyntaxError


def typed_number(field: str, typed: str) -> float:
    typed = _DECIMAL_COMMA.sub(".", typed)
    if len(typed) <= _LONGEST and set(typed) <= set("0123456789.e+-*/() "):
        try:
            return checks.number(field, _value(ast.parse(typed.strip(), mode="eval").body))
        except (SyntaxError, ZeroDivisionError):
            pass
    return fields.number(field, typed)


def typed_change(field: str, typed: str) -> Callable[[float], float]:
    """From the old value to the new one: "+=8" adds to it, and a plain number replaces it."""
    sign, amount = _RELATIVE.get(typed.strip()[:2]), typed.strip()[2:]
    number = typed_number(field, amount if sign else typed)
    if sign is operator.truediv and not number:
        raise ValueError(f"{field} cannot be divided by 0")
    return lambda old: checks.number(field, sign(old, number)) if sign else number
