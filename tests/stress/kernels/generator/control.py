"""Blocks, branches and loops. Every loop ends, and every collective is reached by all or none."""
from dataclasses import replace

from . import values
from .collectives import Collectives
from .context import Context, Scope
from .effects import Effects, Lines, remember
from .expressions import INDEX_TYPES, Expressions
from .values import I32, Spread, Value, arithmetic, convert

DEEPEST_NESTING = 4
MOST_ITERATIONS = 6


def indented(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


class Control:
    def __init__(self, context: Context, leave_kernel: str) -> None:
        self.context = context
        self.leave_kernel = leave_kernel

    def statements(self, scope: Scope, budget: int) -> Lines:
        """About `budget` statements, counting those that are nested."""
        lines: Lines = []
        while budget > 0:
            size = self.context.dice.randint(1, budget) if scope.depth < DEEPEST_NESTING else 1
            if size == 1 or self.context.chance(0.25):
                size = 1
                lines += self.simple(scope)
            else:
                kind = self.context.pick(self.branch, self.branch, self.branch, self.switch,
                                         self.counted_loop, self.counted_loop, self.counted_loop,
                                         self.open_loop)
                lines += kind(scope, size - 1)
            budget -= size
        return lines

    def block(self, scope: Scope, budget: int) -> Lines:
        variables, arrays = len(scope.variables), len(scope.arrays)
        lines = self.statements(scope, budget)
        make = Expressions(self.context, scope)
        lines += [remember(variable) for variable in scope.variables[variables:]]
        lines += [remember(make.element(array)) for array in scope.arrays[arrays:]]
        return indented(lines)

    def simple(self, scope: Scope) -> Lines:
        context, effects = self.context, Effects(self.context, scope)
        collectives = Collectives(context, scope)
        in_sub_group = context.shape.sub_group_size > 0 and scope.spread <= Spread.SUB_GROUP
        return context.one_of(
            (8, effects.assign), (1, effects.declare), (4, effects.store), (2.5, effects.aggregate),
            (1.5, effects.write_private), (1.5, effects.atomic), (0.5, effects.store_from_one_item),
            (4 * (scope.depth > 0), lambda: self.guarded_jump(scope)),
            (10 * (scope.synchronises and scope.spread == Spread.GROUP), collectives.over_group),
            (14 * (scope.synchronises and in_sub_group), collectives.over_sub_group))

    def jumps(self, scope: Scope, spread: Spread) -> list[str]:
        """The ways out of `scope` that work-items of this spread may take."""
        options = [] if scope.synchronises and spread > Spread.GROUP else [self.leave_kernel]
        if scope.loop_spread is not None and spread <= scope.loop_spread:
            options += ["continue;"] * 2 + ([] if scope.in_switch else ["break;"] * 2)
        return options

    def guarded_jump(self, scope: Scope) -> Lines:
        effects = Effects(self.context, scope)
        for spread in (effects.some_spread(), Spread.GROUP):
            if options := self.jumps(scope, max(spread, scope.spread)):
                condition = effects.make.agreed_by(spread).condition()
                return [f"if ({condition}) {self.context.pick(*options)}"]
        return effects.assign()

    def some_condition(self, scope: Scope) -> Value:
        effects = Effects(self.context, scope)
        return effects.make.agreed_by(effects.some_spread()).condition()

    def branch(self, scope: Scope, budget: int) -> Lines:
        condition = self.some_condition(scope)
        in_else = self.context.dice.randrange(budget)
        taken = scope.nested(condition.spread)
        lines = [f"if ({condition}) {{", *self.block(taken, budget - in_else)]
        if self.context.chance(0.25) and (options := self.jumps(taken, taken.spread)):
            lines += indented([self.context.pick(*options)])
        if in_else:
            lines += ["} else {", *self.block(scope.nested(condition.spread), in_else)]
        return [*lines, "}"]

    def switch(self, scope: Scope, budget: int) -> Lines:
        context, effects = self.context, Effects(self.context, scope)
        selector = effects.make.agreed_by(effects.some_spread()).position(5)
        labels = context.dice.sample([*(f"case {n}:" for n in range(5)), "default:"],
                                     min(budget + 1, context.pick(2, 3, 4)))
        lines = [f"switch ({selector}) {{"]
        for label in labels:
            inner = replace(scope.nested(selector.spread), in_switch=True)
            lines += [f"{label} {{", *self.block(inner, max(budget // len(labels), 1)),
                      "} break;" if context.chance(0.7) else "}"]
        return [*lines, "}"]

    def loop_body(self, scope: Scope, spread: Spread, counter: Value) -> Scope:
        """Work-items may leave less unanimously than the loop's own test has them do."""
        inner = scope.nested(max(spread, self.context.pick(Spread.GROUP, Spread.GROUP, *Spread)))
        inner.constants.append(counter)
        return replace(inner, loop_spread=inner.spread, in_switch=False)

    def counted_loop(self, scope: Scope, budget: int) -> Lines:
        context, effects = self.context, Effects(self.context, scope)
        make, kind = effects.make.agreed_by(effects.some_spread()), context.pick(*INDEX_TYPES)
        step = make.fixed(context.pick(1, 1, 1, 2, 16, 33))
        span = step.high * MOST_ITERATIONS
        start = context.one_of((1, lambda: values.constant(0)), (1, lambda: make.position(span)))
        start = convert(start, kind)
        bounds = effects.make.agreed_by(effects.some_spread())
        end = context.one_of((1, lambda: bounds.position(span)),
                             (1, lambda: make.fixed(context.dice.randint(span // 3, span))),
                             (1, lambda: arithmetic("+", start, bounds.position(span))))
        end = convert(end, kind)
        counter = Value(context.name("k"), kind, start.spread, start.low, max(end.high, start.high))
        body = self.block(self.loop_body(scope, max(start.spread, end.spread), counter), budget)
        limit = context.name("end")
        return [f"for ({kind.name} {counter} = {start}, {limit} = {end}; {counter} < {limit}; "
                f"{counter} += {step}) {{", *body, "}"]

    def open_loop(self, scope: Scope, budget: int) -> Lines:
        """Tests what its body changes. The count of iterations is seen afterwards."""
        context = self.context
        condition = self.some_condition(scope)
        counter = Value(context.name("n"), I32, Spread.GROUP, 0, MOST_ITERATIONS + 1)
        test = f"++{counter} < {context.hidden(values.constant(MOST_ITERATIONS))} && {condition}"
        inner = self.loop_body(scope, condition.spread, counter)
        if context.chance(0.25):  # A second way in makes the loop irreducible.
            entry, label = self.some_condition(scope), context.name("middle")
            inner.spread = max(inner.spread, entry.spread)
            first, second = (self.block(inner.nested(inner.spread), max(budget // 2, 1))
                             for _ in range(2))
            loop = [f"if ({entry}) goto {label};", "do {{", *first, f"}} {label}: {{", *second,
                    f"}}}} while ({test});"]
        elif context.chance(0.5):
            loop = [f"while ({test}) {{", *self.block(inner, budget), "}"]
        else:
            loop = ["do {", *self.block(inner, budget), f"}} while ({test});"]
        scope.constants.append(replace(counter, spread=inner.spread))
        return [f"int {counter} = 0;", *loop, remember(counter)]
