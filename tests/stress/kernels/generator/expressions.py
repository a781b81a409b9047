"""Random expressions. None has a side effect, and none differs more widely than it was asked to."""
import math
from dataclasses import dataclass, replace

from . import values
from .context import Array, Context, Scope
from .values import (BOOL, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64, Spread, Type, Value,
                     arithmetic, bitwise, constant, convert, derived)

INTEGERS = (I8, U8, I16, U16, I32, I32, I32, U32, U32, I64, U64)
NUMBERS = (*INTEGERS, F32, F32, F32, F64)
INDEX_TYPES = (I32, I32, I32, U64, U64, U32, I64)
LARGEST_INDEX = 6000


@dataclass
class Expressions:
    context: Context
    scope: Scope
    spread: Spread = Spread.ITEM

    def agreed_by(self, spread: Spread) -> "Expressions":
        return replace(self, spread=min(self.spread, spread))

    def known(self) -> list[Value]:
        return [value for value in self.scope.constants + self.scope.variables
                if value.spread <= self.spread]

    def recent(self, options: list[Value]) -> Value:
        """Later declarations are likelier, so that results get used."""
        return self.context.dice.choices(options, range(2, len(options) + 2))[0]

    def fixed(self, number: int, kind: Type = I32) -> Value:
        value = constant(number, kind)
        return self.context.hidden(value) if self.context.chance(0.4) else value

    def number(self, kind: Type, depth: int = 2) -> Value:
        context = self.context
        if depth == 0:
            return context.one_of((7, lambda: convert(self.recent(self.known()), kind)),
                                  (1, lambda: self.literal(kind)), (2, lambda: self.load(kind)))

        def operand() -> Value:
            return self.number(kind, context.dice.randrange(depth))

        return context.one_of(
            (4, lambda: arithmetic(context.pick(*"++-*"), operand(), operand())),
            (1, lambda: values.choose(self.condition(0), operand(), operand())),
            (1, lambda: convert(self.number(context.pick(*NUMBERS), depth - 1), kind)),
            (1, lambda: self.load(kind)),
            (4, lambda: (self.real_operation if kind.is_real else self.integer_operation)(
                operand(), operand())))

    def literal(self, kind: Type) -> Value:
        dice = self.context.dice
        if kind.is_real and self.context.approximates and self.context.chance(0.5):
            return convert(self.context.hidden(constant(dice.randint(-2, 9))), kind)
        if kind.is_real:
            return values.unbounded(f"{kind.name}({dice.randint(-99, 99) / 7})", kind, Spread.GROUP)
        return self.fixed(self.context.pick(dice.randint(-9, 40), dice.getrandbits(64), kind.low,
                                            kind.high, dice.randint(1, 5)), kind)

    def integer_operation(self, left: Value, right: Value) -> Value:
        context, kind = self.context, left.type
        function = context.pick(f"popcount({left})", f"clz({left})", f"rotate({left}, {right})",
                                f"add_sat({left}, {right})", f"mul_hi({left}, {right})")
        return context.one_of(
            (3, lambda: bitwise(context.pick(*"&|^^"), left, right)),
            (2, lambda: values.shift(context.pick("<<", ">>"), left, right)),
            (2, lambda: values.divide(context.pick(*"/%"), left, right)),
            (1, lambda: values.extreme(context.pick("min", "max"), left, right)),
            (1, lambda: derived(f"{kind.name}(sycl::{function})", kind, [left, right])))

    def real_operation(self, left: Value, right: Value) -> Value:
        if self.context.approximates:
            return self.approximate_operation(left, right)
        text = self.context.pick(
            f"({left} / {right})", f"sycl::sqrt(sycl::fabs({left}))", f"sycl::floor({left})",
            f"sycl::fma({left}, {right}, {left})", f"sycl::fmod({left}, {right})", f"(-{left})",
            f"through_logarithm({left})", f"through_hypotenuse({left})", f"through_power({left})",
            f"exponent_of({left})")
        return derived(text, left.type, [left, right])

    def approximate_operation(self, left: Value, right: Value) -> Value:
        """A kernel with one of the rarer functions must get no variant."""
        context, x, y = self.context, f"float({left})", f"float({right})"
        family = context.pick("sycl::native", "sycl::half_precision")
        rare = context.pick("rsqrt", "exp", "exp2", "exp10", "log", "log2", "sin", "cos", "tan")
        text = context.pick(
            f"({left} / {right})", f"({left} / {self.literal(left.type)})",
            f"({left} * {self.literal(left.type)} + {right})", f"sycl::sqrt(sycl::fabs({left}))",
            f"sycl::fmin({left}, {right})", f"sycl::fmax({left}, {right})",
            f"{family}::divide({x}, {y})", f"{family}::recip({x})", f"{family}::sqrt({x})",
            context.pick(f"{family}::{rare}({x})", f"{family}::{rare}({x})",
                         f"{family}::powr({x}, {y})"))
        return derived(f"{left.type.name}({text})", left.type, [left, right])

    def index(self, depth: int = 2) -> Value:
        """Mostly what the vectoriser can follow in scalar code, with the ways in which it fails."""
        context = self.context
        if depth == 0:
            small = [value for value in self.known()
                     if not value.type.is_real and value.high - value.low < LARGEST_INDEX]
            widest = [value for value in small if value.spread == self.spread]
            start = context.pick(*(widest if widest and context.chance(0.7) else small))
            return convert(start, context.pick(*INDEX_TYPES))

        base = self.index(context.dice.randrange(depth))
        kind = base.type

        def other() -> Value:
            return context.one_of((3, lambda: self.fixed(context.dice.randint(-3, 40), kind)),
                                  (2, lambda: self.agreed_by(Spread.GROUP).index(0)),
                                  (1, lambda: self.index(depth - 1)))

        def period() -> Value:
            return self.fixed(context.pick(2, 3, 8, 16, 19, 32, 40, 64, 100), kind)

        def in_row() -> Value:
            row = values.divide("/", convert(self.index(0), U32), self.fixed(context.pick(32, 40)))
            row = self.below(row, 50)
            start = derived(f"{context.input('u8', 0, 49)}[{row}]", U8, [row])
            return arithmetic("+", base, start)

        def wrapped() -> Value:
            narrow = context.pick(U8, I8, U16, U32, I32, U64)
            edge = narrow.high - context.dice.randrange(60)
            sum_ = arithmetic("+", convert(base, narrow), self.fixed(edge, narrow))
            return convert(sum_, context.pick(I32, I64, U64))

        def mirrored() -> Value:
            moved = arithmetic("-", base, other())
            edge = self.fixed(context.pick(0, 0, 9, 40), kind)
            beyond = derived(f"({moved} {context.pick(*'<>')} {edge})", BOOL, [moved, edge])
            return values.choose(beyond, arithmetic("-", edge, moved), moved)

        return context.one_of(
            (5, lambda: arithmetic(context.pick(*"++-"), base, other())),
            (1, lambda: arithmetic("-", convert(other(), kind), base)),
            (3, lambda: arithmetic("*", base, self.fixed(context.pick(2, 2, 3, 4, 8, -1), kind))),
            (2, lambda: values.divide(context.pick(*"/%"), base, period())),
            (1, lambda: values.shift(context.pick("<<", ">>"), base,
                                     constant(context.dice.randint(1, 5)))),
            (2, lambda: bitwise(context.pick(*"&&|^"), base,
                                self.fixed(context.pick(1, 15, 31, 32, 62, 63, 255, -1, -32)))),
            (0.7, in_row),
            (2, lambda: values.extreme(context.pick("min", "max"), base, other())),
            (1, lambda: values.choose(self.condition(0), base, other())),
            (1, lambda: convert(base, context.pick(*INTEGERS))),
            (1, mirrored),
            (1, wrapped))

    def below(self, value: Value, size: int) -> Value:
        """`value`, forced into [0, size) if it is not there already."""
        if 0 <= value.low and value.high < size:
            return value
        if not value.type.holds(0, size):
            value = convert(value, I32)
        if self.context.chance(0.3):
            raised = values.extreme("max", value, constant(0))
            return values.extreme("min", raised, self.fixed(size - 1))
        if value.low < 0:
            value = convert(value, U32)
        return values.divide("%", value, self.fixed(size))

    def position(self, size: int) -> Value:
        source = self.index() if self.context.chance(0.75) else self.number(U32, 0)
        return self.below(source, size)

    def input_element(self, element: str) -> tuple[str, Value]:
        """An array that ends where its index does, and that index."""
        index = self.index()
        if max(-index.low, index.high) > LARGEST_INDEX or self.context.chance(0.1):
            index = self.position(self.context.dice.randint(2, 300))
        return self.context.input(element, min(index.low, 0), max(index.high, 0)), index

    def element(self, array: Array) -> Value:
        index = self.position(array.size)
        spread = Spread.ITEM if array.is_private else index.spread
        return values.unbounded(f"{array.name}[{index}]", array.type, spread)

    def load(self, kind: Type) -> Value:
        context = self.context
        arrays = [array for array in self.scope.arrays
                  if not array.is_private or self.spread == Spread.ITEM]
        if arrays and context.chance(0.6):
            return convert(self.element(context.pick(*arrays)), kind)
        if context.chance(0.25):
            index, size = self.index(), context.dice.randint(1, 100)
            array = context.input(kind.name, 0, size - 1)
            return derived(f"load_or_one({array}, {index}, {self.fixed(size)})", kind, [index])
        array, index = self.input_element(kind.name)
        return derived(f"{array}[{index}]", kind, [index])

    def condition(self, depth: int = 1) -> Value:
        context = self.context

        def compare(left: Value, right: Value) -> Value:
            operator = context.pick("<", "<", "<=", ">", ">=", "==", "!=")
            return derived(f"({left} {operator} {convert(right, left.type)})", BOOL, [left, right])

        def threshold() -> Value:
            index = self.index(context.pick(0, 1, 1, 2))
            return compare(index, self.fixed(context.dice.randint(index.low, index.high),
                                             index.type))

        def low_bits() -> Value:
            bits = bitwise("&", self.number(U32, 0), constant(context.pick(1, 2, 3, 7)))
            return derived(f"({bits} {context.pick('==', '!=')} 0)", BOOL, [bits])

        def numbers() -> Value:
            kind = context.pick(*NUMBERS)
            return compare(self.number(kind, 0), self.number(kind, 0))

        def combined() -> Value:
            left = self.condition(depth - 1)
            right = self.agreed_by(context.pick(*Spread, Spread.ITEM)).condition(depth - 1)
            return derived(f"({left} {context.pick('&&', '||')} {right})", BOOL, [left, right])

        return context.one_of((4, threshold), (3, low_bits), (2, numbers), (2 * depth, combined))

    def permutation(self, own: Value, count: int) -> Value:
        """Maps the numbers below `count` onto themselves."""
        context = self.context
        factor = context.pick(*(n for n in (1, 3, 5, 7, 11) if math.gcd(n, count) == 1))

        def rotated() -> Value:
            scaled = arithmetic("*", own, constant(factor))
            moved = arithmetic("+", scaled, self.fixed(context.dice.randrange(count)))
            return values.divide("%", moved, self.fixed(count))

        return context.one_of(
            (6, lambda: own), (1, rotated),
            (1, lambda: arithmetic("-", self.fixed(count - 1, own.type), own)))
