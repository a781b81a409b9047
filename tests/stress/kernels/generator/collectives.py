"""Statements that a whole group or sub-group must reach together."""
from dataclasses import replace

from . import values
from .context import Array
from .effects import Effects, Lines, remember
from .expressions import INTEGERS, NUMBERS
from .values import BOOL, F32, F64, I32, U32, Spread, Value, convert

GROUP_BARRIER = "sycl::group_barrier(group);"


class Collectives(Effects):
    def result(self, text: str, like: Value, spread: Spread) -> Lines:
        lines = self.define(values.unbounded(text, like.type, spread))
        return [*lines, remember(self.scope.constants[-1])]

    def combination(self, group: str, spread: Spread) -> Lines:
        context = self.context
        operation = context.pick("plus", "plus", "minimum", "maximum", "bit_xor", "bit_or",
                                 "multiplies")
        kind = context.pick(*INTEGERS)
        if operation == "multiplies" or (operation == "plus" and kind.signed and kind.bits >= 32):
            kind = U32
        value = self.make.number(kind, 1)
        if operation == "plus" and context.chance(0.3):  # Exact in any order.
            value = convert(self.make.below(value, 100), context.pick(F32, F64, I32))
        algorithm = context.pick("reduce", "reduce", "inclusive_scan", "exclusive_scan")
        call = (f"sycl::{algorithm}_over_group({group}, {value}, "
                f"sycl::{operation}<{value.type.name}>())")
        return self.result(call, value, spread if algorithm == "reduce" else Spread.ITEM)

    def vote(self, group: str, spread: Spread) -> Lines:
        call = f"sycl::{self.context.pick('any', 'all', 'none')}_of_group"
        verdict = values.unbounded(f"{call}({group}, {self.make.condition(0)})", BOOL, spread)
        return [*self.define(convert(verdict, I32)), remember(self.scope.constants[-1])]

    def broadcast(self, group: str, spread: Spread) -> Lines:
        value = self.make.number(self.context.pick(*NUMBERS), 1)
        source = f"u32({self.make.agreed_by(spread).index(1)}) % {group}.get_local_linear_range()"
        return self.result(f"sycl::group_broadcast({group}, {value}, {source})", value, spread)

    def shuffle(self) -> Lines:
        context = self.context
        value = self.make.number(context.pick(*NUMBERS), 1)
        if context.chance(0.3):
            source = f"u32({self.make.index(1)}) % sub_group.get_local_linear_range()"
            call = f"sycl::select_from_group(sub_group, {value}, {source})"
        else:
            distance = self.make.agreed_by(Spread.SUB_GROUP).position(context.shape.sub_group_size)
            if context.chance(0.5):
                distance = self.make.fixed(context.pick(1, 1, 2, 4, 7))
            helper = context.pick("from_the_right", "from_the_left", "from_partner")
            call = f"{helper}(sub_group, {value}, u32({distance}))"
        return self.result(call, value, Spread.ITEM)

    def exchange_in_sub_group(self) -> Lines:
        value = self.make.number(self.context.pick(*NUMBERS), 1)
        array = self.context.local_memory(value.type, self.context.shape.group_size)
        source = f"u32({self.make.index(1)}) % sub_group.get_local_linear_range()"
        first = f"sub_group.get_group_linear_id() * {self.context.shape.sub_group_size}"
        barrier = "sycl::group_barrier(sub_group);"
        return [f"{array}[{first} + sub_group.get_local_linear_id()] = {value};", barrier,
                *self.result(f"{array}[{first} + {source}]", value, Spread.ITEM), barrier]

    def own_element(self, array: Array) -> str:
        return f"{array.name}[{self.make.permutation(self.context.local_id(), array.size)}]"

    def shared_array(self) -> Lines:
        """Only outside loops, or the write would race with the last iteration's reads."""
        kind, size = self.context.pick(*NUMBERS), self.context.shape.group_size
        array = Array(self.context.local_memory(kind, size), kind, size, False)
        lines = [f"{self.own_element(array)} = {self.make.number(kind, 1)};", GROUP_BARRIER]
        self.scope.arrays.append(array)
        return lines

    def rewrite_shared(self) -> Lines:
        arrays = [array for array in self.scope.arrays if not array.is_private]
        if not arrays:
            return [GROUP_BARRIER]
        array = self.context.pick(*arrays)
        lines = self.define(self.make.number(array.type, 1))
        value = self.scope.constants[-1]
        lines += self.define(convert(self.make.condition(0), I32))
        guard = f"if ({self.scope.constants[-1]}) " if self.context.chance(0.5) else ""
        return [*lines, GROUP_BARRIER, f"{guard}{self.own_element(array)} = {value};",
                GROUP_BARRIER, remember(self.make.element(array))]

    def local_atomics(self) -> Lines:
        context = self.context
        kind, size = context.pick(I32, U32, F32), min(context.pick(1, 5), context.shape.group_size)
        array = Array(context.local_memory(kind, size), kind, size, False)
        update, = self.atomic_update(array.name, kind, size, context.pick("add", "max"), "group")
        total = replace(self.make.element(array), spread=Spread.ITEM)
        return [f"if (local < {size}) {array.name}[local] = 1;", GROUP_BARRIER,
                f"if ({self.make.condition(0)}) {update}", GROUP_BARRIER,
                *self.result(total.text, total, Spread.ITEM), GROUP_BARRIER]

    def over_group(self) -> Lines:
        def combination() -> Lines:
            return self.combination("group", Spread.GROUP)

        return self.context.one_of(
            (4, self.rewrite_shared), (1, lambda: [GROUP_BARRIER]), (1, self.local_atomics),
            (2, combination), (1, lambda: self.vote("group", Spread.GROUP)),
            (1, lambda: self.broadcast("group", Spread.GROUP)))

    def over_sub_group(self) -> Lines:
        return self.context.one_of(
            (4, self.shuffle), (1, self.exchange_in_sub_group),
            (2, lambda: self.combination("sub_group", Spread.SUB_GROUP)),
            (1, lambda: self.vote("sub_group", Spread.SUB_GROUP)),
            (1, lambda: self.broadcast("sub_group", Spread.SUB_GROUP)))
