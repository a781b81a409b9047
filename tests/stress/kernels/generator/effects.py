"""Statements without control flow: declarations, assignments, stores and atomics."""
from dataclasses import dataclass

from . import values
from .context import Array, Context, Scope
from .expressions import INDEX_TYPES, NUMBERS, Expressions
from .values import (F32, F64, I8, I16, I32, I64, U8, U32, U64, Spread, Type, Value, arithmetic,
                     constant, convert, repeatable)

Lines = list[str]

# Without padding, since every byte is compared. The structures are those of support.hpp.
AGGREGATES: dict[str, dict[str, Type]] = {
    "point": {".x": F32, ".y": F32, ".z": F32},
    "record": {".weight": F32, ".key": I32, ".count": I16, ".flags": U8, ".tilt": I8},
    "entry": {".value": F64, ".key": I64},
    "sycl::float4": {".x()": F32, ".w()": F32, "[1]": F32},
    "sycl::uint2": {".x()": U32, ".y()": U32},
    "sycl::uchar4": {".y()": U8, "[3]": U8},
}
ATOMIC_UPDATES = ("add", "add", "sub", "min", "max", "and", "or", "xor")
INDEX_VARIABLE_LIMIT = 1500


def remember(value: Value) -> str:
    """Makes the kernel's output depend on `value`."""
    return f"mix(digest, {value});"


@dataclass
class Effects:
    context: Context
    scope: Scope

    @property
    def make(self) -> Expressions:
        return Expressions(self.context, self.scope)

    def some_spread(self) -> Spread:
        middle = Spread.SUB_GROUP if self.context.shape.sub_group_size else Spread.ITEM
        return self.context.pick(Spread.GROUP, middle, Spread.ITEM)

    def define(self, value: Value) -> Lines:
        name = self.context.name("c")
        self.scope.constants.append(value.named(name))
        return [f"const {value.type.name} {name} = {value};"]

    def declare(self) -> Lines:
        context = self.context
        spread = max(self.scope.spread, self.some_spread())
        make, name = self.make.agreed_by(spread), context.name("v")
        if context.chance(0.3):
            start = convert(make.position(INDEX_VARIABLE_LIMIT), context.pick(*INDEX_TYPES))
            variable = Value(name, start.type, spread, 0, INDEX_VARIABLE_LIMIT - 1)
        else:
            start = make.number(context.pick(*NUMBERS), 1)
            variable = values.unbounded(name, start.type, spread)
        self.scope.variables.append(variable)
        return [f"{variable.type.name} {name} = {start};"]

    def assign(self) -> Lines:
        options = [each for each in self.scope.variables if each.spread >= self.scope.spread]
        if not options:
            return [remember(self.make.number(self.context.pick(*NUMBERS)))]
        variable = self.context.pick(*options)
        make = self.make.agreed_by(variable.spread)
        if variable.high != variable.type.high:
            value = convert(make.position(variable.high + 1), variable.type)
        elif self.context.chance(0.6):
            value = arithmetic(self.context.pick(*"++-*"), variable, make.number(variable.type, 1))
        else:
            value = make.number(variable.type)
        # A field of an aggregate may be stored as it is.
        return [f"{variable} = {value if variable.text.isalnum() else repeatable(value)};"]

    def own_slots(self, element: str, count: int) -> list[str]:
        """Places in a new output that belong to this work-item alone."""
        context, make, items = self.context, self.make, self.context.shape.items
        own = make.permutation(context.linear_id(context.pick(*INDEX_TYPES)), items)
        width = count + context.pick(0, 0, 0, 1, 2)
        slots = [constant(slot) for slot in context.dice.sample(range(width), count)]
        if count == 1 and width > 1 and context.chance(0.5):
            slots = [make.position(width)]
        if context.chance(0.6):
            indices = [arithmetic("+", arithmetic("*", own, constant(width)), s) for s in slots]
        else:
            indices = [arithmetic("+", own, arithmetic("*", convert(s, I32), make.fixed(items)))
                       for s in slots]
        array = context.output(element, items * width)
        return [f"{array}[{index}]" for index in indices]

    def store(self) -> Lines:
        kind, lines = self.context.pick(*NUMBERS), []
        places = self.own_slots(kind.name, self.context.pick(1, 1, 1, 2, 3))
        for place in places + places[:len(places) // 2 * self.context.pick(0, 1)]:
            value = self.make.number(kind, 1 if len(places) == 1 else 0)
            if self.context.chance(0.6):
                earlier = values.unbounded(self.context.pick(*places), kind, Spread.ITEM)
                value = arithmetic("+", earlier, value)
            lines.append(f"{place} = {repeatable(value)};")
        return lines

    def store_from_one_item(self) -> Lines:
        context = self.context
        value = repeatable(self.make.number(context.pick(*NUMBERS), 1))
        writer = self.make.fixed(context.dice.randrange(context.shape.items))
        return [f"if ({context.linear_id()} == {writer}) "
                f"*{context.output(value.type.name, 1)} = {value};"]

    def aggregate(self) -> Lines:
        context = self.context
        element, name = context.pick(*AGGREGATES), context.name("t")

        def load() -> str:
            array, index = self.make.input_element(element)
            return f"{array}[{index}]"

        lines = [f"{element} {name} = {load()};"]
        if context.chance(0.3):
            lines.append(f"{name} = {self.make.condition(0)} ? {load()} : {name};")
        if context.chance(0.4):
            lines += self.pass_through_array(element, name)
        if element.startswith("sycl::") and context.chance(0.5):
            lines.append(f"{name} = {name} + {load()} * {name};")
        member, kind = context.pick(*AGGREGATES[element].items())
        lines.append(f"{name}{member} = {repeatable(self.make.number(kind, 1))};")
        if context.chance(0.7):
            guard = f"if ({self.make.condition(0)}) " if context.chance(0.3) else ""
            lines.append(f"{guard}{self.own_slots(element, 1)[0]} = {name};")
        member, kind = context.pick(*AGGREGATES[element].items())
        self.scope.variables.append(values.unbounded(name + member, kind, Spread.ITEM))
        return lines

    def pass_through_array(self, element: str, name: str) -> Lines:
        """Stores the aggregate `name` among others in private memory, and takes one of them."""
        context = self.context
        array, size = context.name("r"), context.pick(2, 3, 7, 30)

        def some() -> str:
            return f"{array}[{self.make.agreed_by(self.some_spread()).position(size)}]"

        member, kind = context.pick(*AGGREGATES[element].items())
        return [f"{element} {array}[{size}];",
                f"__builtin_memset(static_cast<void *>({array}), 1, sizeof {array});",
                f"{some()} = {name};", f"{some()} = {some()};",
                f"{some()}{member} = {repeatable(self.make.number(kind, 0))};",
                f"{name} = {some()};"]

    def private_array(self) -> Lines:
        context = self.context
        size = context.pick(2, 3, 5, 8, 70)
        array = Array(context.name("a"), context.pick(*NUMBERS), size, True)
        if context.chance(0.6):
            first = ", ".join(self.make.number(array.type, 0).text for _ in range(2))
            lines = [f"{array.type.name} {array.name}[{array.size}] = {{{first}}};"]
        else:
            counter = Value(context.name("k"), I32, Spread.GROUP, 0, array.size - 1)
            value = arithmetic("+", self.make.number(array.type, 0), counter)
            lines = [f"{array.type.name} {array.name}[{array.size}];",
                     f"for (int {counter} = 0; {counter} < {context.hidden(constant(array.size))}; "
                     f"++{counter}) {array.name}[{counter}] = {value};"]
        self.scope.arrays.append(array)
        return lines

    def write_private(self) -> Lines:
        arrays = [array for array in self.scope.arrays if array.is_private]
        if not arrays:
            return self.private_array()
        place = self.make.agreed_by(self.some_spread()).element(self.context.pick(*arrays))
        return [f"{place} = {self.make.number(place.type, 1)};"]

    def atomic_update(self, array: str, kind: Type, size: int, update: str, scope: str) -> Lines:
        index = self.make.agreed_by(self.some_spread()).position(size)
        operand = self.make.number(kind, 1)
        if kind.is_real:  # Small whole numbers add exactly, in any order.
            operand = convert(self.make.below(convert(operand, I32), 3), kind)
        return [f"{scope}_atomic({array}[{index}]).fetch_{update}({operand});"]

    def atomic(self) -> Lines:
        context = self.context
        if context.chance(0.25):
            # Who gets which ticket is open, but not which tickets are given out.
            cells = context.output("u32", 2)
            ticket = f"device_atomic({cells}[0]).fetch_{context.pick('add', 'sub')}(3u)"
            return [f"device_atomic({cells}[1]).fetch_add(scrambled({ticket}));"]
        kind, size = context.pick(I32, U32, I64, U64, F32, F64), context.pick(1, 1, 4, 23)
        update = context.pick(*(ATOMIC_UPDATES[:5] if kind.is_real else ATOMIC_UPDATES))
        return self.atomic_update(context.output(kind.name, size), kind, size, update, "device")
