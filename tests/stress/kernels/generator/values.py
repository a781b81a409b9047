"""C++ expressions with what is known of them, and operations that can never be undefined.

Every integer carries its bounds. An operation that provably fits is written as a programmer would
write it, so the compiler sees its no-wrap flags. Any other goes through an unsigned type.
"""
from dataclasses import dataclass, replace
from enum import IntEnum


class Spread(IntEnum):
    """The largest set of work-items that is sure to agree on a value, or on a path."""
    GROUP = 0
    SUB_GROUP = 1
    ITEM = 2


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool = True
    is_real: bool = False

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return (1 << self.bits - self.signed) - 1

    def holds(self, low: int, high: int) -> bool:
        return self.low <= low and high <= self.high


I8, I16, I32, I64 = (Type(f"i{bits}", bits) for bits in (8, 16, 32, 64))
U8, U16, U32, U64 = (Type(f"u{bits}", bits, signed=False) for bits in (8, 16, 32, 64))
F32, F64 = Type("float", 32, is_real=True), Type("double", 64, is_real=True)
BOOL = Type("bool", 1, signed=False)


@dataclass(frozen=True)
class Value:
    text: str
    type: Type
    spread: Spread
    low: int
    high: int

    def __str__(self) -> str:
        return self.text

    def named(self, name: str) -> "Value":
        return replace(self, text=name)


def unbounded(text: str, kind: Type, spread: Spread) -> Value:
    return Value(text, kind, spread, kind.low, kind.high)


def derived(text: str, kind: Type, operands: list[Value], *bounds: int) -> Value:
    """Lies between the extremes of `bounds`, if there are any and they fit the type."""
    spread = max(operand.spread for operand in operands)
    if bounds and kind.holds(min(bounds), max(bounds)):
        return Value(text, kind, spread, min(bounds), max(bounds))
    return unbounded(text, kind, spread)


def constant(number: int, kind: Type = I32) -> Value:
    """Wraps `number` into the type."""
    number = (number - kind.low) % (1 << kind.bits) + kind.low
    plain = kind == I32 and number >= 0
    text = str(number) if plain else f"{kind.name}({number % (1 << 64):#x}ull)"
    return Value(text, kind, Spread.GROUP, number, number)


def convert(value: Value, kind: Type) -> Value:
    if value.type == kind:
        return value
    if value.type.is_real and not kind.is_real:
        return convert(derived(f"whole({value})", I32, [value], -30000, 30000), kind)
    return derived(f"{kind.name}({value})", kind, [value], value.low, value.high)


def arithmetic(operator: str, left: Value, right: Value) -> Value:
    """Addition, subtraction or multiplication, in the type of `left`."""
    kind, right = left.type, convert(right, left.type)
    if kind.is_real:
        return derived(f"({left} {operator} {right})", kind, [left, right])
    corners = [{"+": a + b, "-": a - b, "*": a * b}[operator]
               for a in (left.low, left.high) for b in (right.low, right.high)]
    promoted = I32 if kind.bits < 32 else kind
    if promoted.signed and not promoted.holds(min(corners), max(corners)):
        wide = f"u{promoted.bits}"
        return derived(f"{kind.name}({wide}({left}) {operator} {wide}({right}))", kind,
                       [left, right])
    return derived(f"{kind.name}({left} {operator} {right})", kind, [left, right], *corners)


def bitwise(operator: str, left: Value, right: Value) -> Value:
    kind, right = left.type, convert(right, left.type)
    text = f"{kind.name}({left} {operator} {right})"
    if operator == "&" and right.low >= 0:
        return derived(text, kind, [left, right], 0, right.high)
    if min(left.low, right.low) >= 0:
        ones = (1 << max(left.high, right.high).bit_length()) - 1
        return derived(text, kind, [left, right], 0, ones)
    return derived(text, kind, [left, right])


def shift(operator: str, value: Value, amount: Value) -> Value:
    kind = value.type
    if amount.low < 0 or amount.high >= kind.bits:
        amount = bitwise("&", amount, constant(kind.bits - 1))
    corners = [a << b if operator == "<<" else a >> b
               for a in (value.low, value.high) for b in (amount.low, amount.high)]
    overflows = operator == "<<" and (value.low < 0 or max(corners) > kind.high)
    operand = f"u{max(kind.bits, 32)}({value})" if overflows else value.text
    return derived(f"{kind.name}({operand} {operator} {amount})", kind, [value, amount], *corners)


def divide(operator: str, left: Value, right: Value) -> Value:
    """A divisor that could trap is guarded by a branch."""
    kind, right = left.type, convert(right, left.type)
    if right.low <= 0:
        helper = "guarded_quotient" if operator == "/" else "guarded_remainder"
        return derived(f"{helper}({left}, {right})", kind, [left, right])
    if operator == "/":
        bounds = [min(left.low, 0), max(left.high, 0) // right.low]
    else:
        bounds = [0 if left.low >= 0 else 1 - right.high, min(max(left.high, 0), right.high - 1)]
    return derived(f"{kind.name}({left} {operator} {right})", kind, [left, right], *bounds)


def extreme(function: str, left: Value, right: Value) -> Value:
    """`min` or `max` of integers."""
    right = convert(right, left.type)
    pick = min if function == "min" else max
    return derived(f"sycl::{function}({left}, {right})", left.type, [left, right],
                   pick(left.low, right.low), pick(left.high, right.high))


def choose(condition: Value, left: Value, right: Value) -> Value:
    right = convert(right, left.type)
    return derived(f"({condition} ? {left} : {right})", left.type, [condition, left, right],
                   left.low, left.high, right.low, right.high)


def repeatable(value: Value) -> Value:
    """Fit to be seen: the bits of a NaN depend on the order of operands."""
    return value.named(f"without_nan({value})") if value.type.is_real else value
