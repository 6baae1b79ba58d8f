"""Choose the parentheses and multiplication signs with which an expression is displayed.

The result is a display tree for `renderer.py`. It has a "group" for each pair of parentheses, "implicit" or
"dot" in place of "multiply", and "ln" and "sqrt" as kinds of their own.
"""

from .expression import SUM_KINDS, Expression, make_group

PRODUCT_KINDS = ("implicit", "dot")
_LOW_PRECEDENCE_KINDS = (*SUM_KINDS, "negate")
_ATOMIC_KINDS = ("symbol", "mean", "euler", "pi", "group")


def find_leading_node(node: Expression) -> Expression:
    """Return the leftmost operand of a display node. A group, fraction or negation counts as one."""
    while node.kind in (*SUM_KINDS, *PRODUCT_KINDS, "power"):
        node = node.children[0]
    return node


def _group_if(node: Expression, condition: bool) -> Expression:
    return make_group(node) if condition else node


def _group_right_operand(node: Expression) -> Expression:
    return _group_if(node, node.kind in SUM_KINDS or find_leading_node(node).kind == "negate")


def _needs_dot(left: Expression, right: Expression) -> bool:
    """Return whether two adjacent factors could be misread as one number, name, power or argument."""
    previous = left.children[-1] if left.kind in PRODUCT_KINDS else left
    following = find_leading_node(right)
    if following.kind in ("number", "divide", "euler", "call"):
        return True
    if previous.kind in ("sum", "group") or right.kind in ("ln", "group"):
        return True
    while previous.kind in ("negate", *PRODUCT_KINDS):
        previous = previous.children[-1]
    if any(node.kind == "symbol" and len(node.text) > 1 for node in (previous, following)):
        return True
    if previous.kind == "power":
        return not previous.children[1].text.isdigit()
    return previous.kind in ("call", "ln", "euler") or previous.text == following.text == "x"


def _layout_product(left: Expression, right: Expression, explicit_products: bool) -> Expression:
    has_coefficient = left.kind == "number"
    is_grouped_symbol = right.kind == "group" and right.children[0].kind == "symbol"
    if has_coefficient and (right.kind in SUM_KINDS or is_grouped_symbol):
        return Expression("implicit", left, _group_right_operand(right))
    left, right = _group_if(left, left.kind in SUM_KINDS), _group_right_operand(right)
    has_dot = (explicit_products and not has_coefficient) or _needs_dot(left, right)
    return Expression("dot" if has_dot else "implicit", left, right)


def layout_expression(expression: Expression, explicit_products: bool = False) -> Expression:
    """Return the display tree. With `explicit_products`, only a coefficient multiplies without a dot."""
    match expression.kind, [layout_expression(child, explicit_products) for child in expression.children]:
        case _, []:
            return expression
        case "add", [left, right]:
            return left + _group_if(right, find_leading_node(right).kind == "negate")
        case "subtract", [left, right]:
            return left - _group_right_operand(right)
        case "negate", [operand]:
            return -_group_if(operand, operand.kind in _LOW_PRECEDENCE_KINDS)
        case "multiply", [left, right]:
            return _layout_product(left, right, explicit_products)
        case "power", [base, exponent]:
            is_atomic = base.kind in _ATOMIC_KINDS or (base.kind == "number" and "e" not in base.text)
            return _group_if(base, not is_atomic) ** exponent
        case "call", [argument]:
            while argument.kind == "group":
                argument = argument.children[0]
            kind = expression.text if expression.text in ("ln", "sqrt") else "call"
            return Expression(kind, argument, text=expression.text)
        case kind, children:
            return Expression(kind, *children)
