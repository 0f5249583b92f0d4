"""Generates seeded numeric C# expressions: mixed types, casts, shifts, and only the parentheses that C# needs."""

import random

SEED, COUNT = 20261225, 600
INTEGERS = ("sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "char")
TYPES = (*INTEGERS, "float", "double")
ROWS = (
    "-128, 255, -32768, 65535, int.MinValue + 1, uint.MaxValue, long.MaxValue, ulong.MaxValue, 'z', 1e10f, -2.5",
    "7, 3, 300, 40000, -17, 3000000000, -5000000000, 12, '0', 0.1f, 1e300",
    "-1, 0, 1, 2, 33, 64, 65, 9223372036854775808, '\\u00e9', -7.75f, double.NaN",
)
LITERALS = {"int": ("1", "3", "31", "0x7F", "1000"), "uint": ("5u",), "long": ("9L", "4000000000L"), "double": ("0.5",)}
LEVELS = {"*": 7, "/": 7, "%": 7, "+": 6, "-": 6, "<<": 5, ">>": 5, ">>>": 5, "&": 3, "^": 2, "|": 1}
UNARY, PRIMARY = 8, 9
_SIGNED = {"sbyte", "short", "int", "long"}


def _promoted(*types):
    """None where C# has no such operator."""
    if "ulong" in types and _SIGNED.intersection(types) and not {"float", "double"}.intersection(types):
        return None
    if "uint" in types and _SIGNED.intersection(types):
        types = (*types, "long")
    return next((name for name in ("double", "float", "ulong", "long", "uint") if name in types), "int")


def _wrapped(part, level):
    text, _, own = part
    return text if own >= level else f"({text})"


def _expression(rng, depth):
    """Its text, its type and its precedence. It is never a constant, which C# would work out by other rules."""
    if depth == 0:
        name = rng.choice(TYPES)
        return f"a_{name}", name, PRIMARY
    operand, roll = _expression(rng, depth - 1), rng.random()
    if roll < 0.25:
        name = rng.choice(TYPES)
        return f"({name})({operand[0]})", name, UNARY
    if roll < 0.35 and operand[1] != "ulong":
        sign = rng.choice("-~") if operand[1] in INTEGERS else "-"
        return sign + _wrapped(operand, PRIMARY), _promoted(operand[1], *["int"] * (sign == "-")), UNARY
    return _binary(rng, operand, depth) or operand


def _binary(rng, left, depth):
    operator = rng.choice(list(LEVELS))
    level, right = LEVELS[operator], _expression(rng, rng.randrange(depth))
    if rng.random() < 0.25 and left[1] not in ("uint", "ulong"):
        name = rng.choice(list(LITERALS))
        right = rng.choice(LITERALS[name]), name, PRIMARY
    if level == LEVELS["<<"]:
        right, result = (f"(int)({right[0]})", "int", UNARY), _promoted(left[1])
    else:
        result = _promoted(left[1], right[1])
    if result is None or (level < LEVELS["+"] and result not in INTEGERS):
        return None
    if operator in "/%" and result in INTEGERS:
        right = f"({result})({right[0]}) & 1023 | 2", result, LEVELS["|"]
    return f"{_wrapped(left, level)} {operator} {_wrapped(right, level + 1)}", result, level


def expressions():
    rng = random.Random(SEED)
    made = (_expression(rng, rng.randint(1, 4)) for _ in range(COUNT))
    return [f"(int)({text})" if name == "char" else text for text, name, _ in made]


def program(wrapper="unchecked"):
    """It prints one line for each row of values and each expression."""
    parameters = ", ".join(f"{name} a_{name}" for name in TYPES)
    lines = "\n".join(f"Console.WriteLine({wrapper}({text}));" for text in expressions())
    calls = "\n".join(f"Show({row});" for row in ROWS)
    show = f"static void Show({parameters}) {{\n{lines}\n}}"
    main = f"static void Main() {{\n{calls}\n}}"
    return f"using System;\nstatic class Numbers {{\n{show}\n{main}\n}}\n"
