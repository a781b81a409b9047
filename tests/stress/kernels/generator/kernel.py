"""One seed gives one kernel, with the host code that launches it."""
import random
from collections.abc import Sequence
from dataclasses import replace

from .collectives import Collectives
from .context import Context, Scope, Shape
from .control import Control, indented
from .effects import Effects, Lines, remember
from .expressions import Expressions
from .values import F32, F64, I32, U32, U64, Spread, Value, constant, convert

FEWEST_STATEMENTS, MOST_STATEMENTS = 4, 11


def slow_sizes(dice: random.Random, count: int, heights: Sequence[int]) -> list[int]:
    """A plane is tall enough for rows that run at once."""
    return [dice.randint(1, 3), dice.choice(heights)][2 - count:]


def choose_shape(dice: random.Random) -> Shape:
    slow = dice.choice((0, 0, 1, 1, 2))
    if dice.random() < 0.4:
        width = dice.choice((dice.randint(1, 40), dice.randint(33, 300 // (1 + 2 * slow))))
        return Shape([*slow_sizes(dice, slow, (1, 2, 3, 4, 5, 8, 9, 11)), width], [], 0)
    width = dice.choice((dice.randint(1, 20), dice.randint(17, 70), 16, 32, 64))
    local = [*slow_sizes(dice, slow, (1, 2, 3, 4, 4, 6, 8)), width]
    groups = dice.randint(1, 3 + 40 // width)
    extent = [size * dice.randint(1, 2) for size in local[:-1]] + [width * groups]
    return Shape(extent, local, dice.choice((0, 0, 0, 0, 8, 8, 16, 16, 32)))


def ids_of(shape: Shape, knows_group: bool) -> list[Value]:
    """What a work-item can ask about itself, besides its linear ids."""
    def query(text: str, spread: Spread, count: int) -> Value:
        return Value(f"item.{text}", U64, spread, 0, count - 1)

    ids = []
    for dimension, size in enumerate(shape.extent):
        if not shape.local:
            ids += [query(f"get_id({dimension})", Spread.ITEM, size),
                    query(f"get_range({dimension})", Spread.GROUP, size + 1)]
            continue
        local = shape.local[dimension]
        group = query(f"get_group({dimension})", Spread.GROUP, size // local)
        own = query(f"get_local_id({dimension})", Spread.ITEM, local)
        width = f"item.get_local_range({dimension})"
        spelled_out = (f"({group} * {width} + {own})", f"({group} * {local} + {own})",
                       f"u64(int({group}) * int({width}) + int({own}))")[size % 3]
        whole = query(f"get_global_id({dimension})", Spread.ITEM, size)
        ids += [group, own] if knows_group else [query(f"get_global_range({dimension})",
                                                       Spread.GROUP, size + 1)]
        ids += [whole, whole.named(spelled_out)]
    if shape.sub_group_size:
        ids += [Value("sub_group.get_group_linear_id()", U32, Spread.SUB_GROUP, 0,
                      (shape.group_size - 1) // shape.sub_group_size),
                Value("sub_group.get_local_linear_id()", U32, Spread.ITEM, 0,
                      shape.sub_group_size - 1)]
    return ids


def rounded_sum(context: Context, make: Expressions) -> Lines:
    """Arithmetic whose last places show how it was compiled, in a loop that a variant unrolls."""
    kind, total = context.pick(F32, F32, F64), context.name("total")
    first = make.approximate_operation(make.literal(kind), make.literal(kind))
    term = make.approximate_operation(make.load(kind), make.literal(kind))
    rounds = context.hidden(constant(context.dice.randint(1, 6)))
    factor = context.hidden(constant(context.dice.randint(3, 99)))
    return [f"{kind.name} {total} = without_nan({first});",
            f"for (int round = 0; round < {rounds}; ++round)",
            f"  {total} += {term} * (round + {make.literal(kind)}) / {rounds};",
            f"mix(digest, {total});",
            f"mix(digest, {factor} * {kind.name}(0.1) + {make.load(kind)} / 64);",
            f"mix(digest, {make.load(kind)} * {factor} * {kind.name}(0.3));"]


def write_body(context: Context) -> Lines:
    shape, dice = context.shape, context.dice
    synchronises = bool(shape.local) and context.chance(0.95 if shape.sub_group_size else 0.7)
    ids = ids_of(shape, knows_group=synchronises or context.chance(0.3))
    scope = Scope(synchronises=synchronises, constants=[*ids, context.linear_id(U64)])
    effects = Effects(context, scope)
    lines = ["const u64 linear = item.get_linear_id();"]
    if shape.local:
        lines = ["const u64 linear = item.get_global_linear_id();",
                 "const int local = item.get_local_linear_id();",
                 "const auto group = item.get_group();",
                 "const auto sub_group = item.get_sub_group();"]
    lines += ["u32 digest = 1;", *effects.define(convert(context.pick(*scope.constants[-4:]), I32))]
    for _ in range(dice.randint(1, 3)):
        lines += effects.declare()
    if context.approximates:
        lines += rounded_sum(context, effects.make)
    if context.chance(0.2):
        lines += effects.private_array()
    if scope.synchronises and context.chance(0.5):
        lines += Collectives(context, scope).shared_array()

    finish = f"{context.output('u32', shape.items)}[linear] = digest;"
    control = Control(context, context.pick("return;", f"{{ {finish} return; }}"))
    budget = dice.randint(FEWEST_STATEMENTS, MOST_STATEMENTS)
    # After the last collective, work-items are free to return alone.
    alone = dice.randrange(budget // 2) if scope.synchronises else 0
    lines += control.statements(scope, budget - alone)
    lines += control.statements(replace(scope, synchronises=False), alone)
    lines += [remember(variable) for variable in scope.variables]
    lines += [remember(effects.make.element(array)) for array in scope.arrays]
    return [*lines, finish]


def range_of(sizes: Sequence[int]) -> str:
    return f"sycl::range<{len(sizes)}>({', '.join(map(str, sizes))})"


def write_launch(seed: int, approximates: bool) -> Lines:
    dice = random.Random(seed)
    shape = choose_shape(dice)
    context = Context(dice, shape, approximates)
    body = write_body(context)
    space, item, attributes = range_of(shape.extent), "item", ""
    if shape.local:
        space = f"sycl::nd_range<{len(shape.local)}>({space}, {range_of(shape.local)})"
        item = "nd_item"
        if shape.sub_group_size:
            attributes += f"[[sycl::reqd_sub_group_size({shape.sub_group_size})]] "
        if context.chance(0.2):
            attributes += f"[[sycl::reqd_work_group_size({', '.join(map(str, shape.local))})]] "
    launch = [f"handler.parallel_for<class seed_{seed}>({space},",
              f"    [=](sycl::{item}<{len(shape.extent)}> item) {attributes}{{",
              *indented(body), "});"]
    return [f"static void launch_{seed}(sycl::handler &handler, test_memory &memory) {{",
            *indented([*context.captures, *launch]), "}", ""]


def write_program(seeds: Sequence[int], approximates: bool) -> str:
    """If `approximates`, results may depend on the instructions that the compiler chooses."""
    lines = ['#include "support.hpp"', ""]
    for seed in seeds:
        lines += write_launch(seed, approximates)
    table = ", ".join(f"{{{seed}, launch_{seed}}}" for seed in seeds)
    return "\n".join([*lines, "int main(int argc, char **argv) {",
                      f"  return run_kernels({{{table}}}, argc, argv);", "}", ""])
