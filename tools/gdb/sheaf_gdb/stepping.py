"""Makes `next` and `step` stay with their work-item at a barrier.

One thread runs a whole work-group, so at a barrier the step ends in the loop that gives each
work-item its turn. A hook then runs the others until this work-item goes on, and finishes the step.
"""
from typing import NamedTuple, Optional, Tuple

import gdb

from . import work_item


def position() -> Tuple[int, int]:
    """The number of the kernel's frames, and the line in the innermost."""
    return len(work_item.kernel_frames()), gdb.newest_frame().find_sal().line


class Step(NamedTuple):
    thread: gdb.InferiorThread
    record: gdb.Value
    depth: int
    line: int

    def resumes_at(self) -> int:
        """Zero unless the work-item waits at a barrier."""
        return int(self.record.dereference()["resumes_at"])

    def is_current(self) -> bool:
        record = work_item.record()
        return record is not None and int(record.address) == int(self.record)


class Resumption(gdb.Breakpoint):
    def __init__(self, step: Step) -> None:
        super().__init__(f"*{step.resumes_at():#x}", internal=True)
        self.step = step
        self.silent = True

    def stop(self) -> bool:
        return self.step.is_current()


class Stepper:
    def __init__(self) -> None:
        self.step: Optional[Step] = None
        self.last_stop: Optional[gdb.Event] = None
        gdb.events.stop.connect(self.note_stop)
        gdb.events.exited.connect(self.note_stop)

    def note_stop(self, event: gdb.Event) -> None:
        self.last_stop = event

    def before(self) -> None:
        record = work_item.record()
        is_in_turn = record is not None and len(work_item.kernel_frames()) > 1
        self.step = None
        if record is not None and is_in_turn:
            self.step = Step(gdb.selected_thread(), record.address, *position())

    def after(self, command: str) -> None:
        step, self.step = self.step, None
        if step is None or not self.has_only_stepped(step) or not step.resumes_at():
            return
        print("[The work-item waits for the others to reach the barrier.]")
        with gdb.with_parameter("suppress-cli-notifications", True):
            while self.go_on(step, command):
                pass
        if isinstance(self.last_stop, gdb.SignalEvent):
            print(f"Thread received signal {self.last_stop.stop_signal}.")
        if not isinstance(self.last_stop, gdb.ExitedEvent):
            gdb.execute("frame")

    def has_only_stepped(self, step: Step) -> bool:
        return type(self.last_stop) is gdb.StopEvent and gdb.selected_thread() == step.thread

    def go_on(self, step: Step, command: str) -> bool:
        """A line may hold several barriers, as a group algorithm does. False at the step's end."""
        if step.resumes_at():
            return self.wait_for_turn(step)
        depth, line = position()
        is_inside_call = depth > step.depth and command == "next"
        if not is_inside_call and (depth, line) != (step.depth, step.line):
            return False
        gdb.execute(command, to_string=True)
        return self.has_only_stepped(step)

    def wait_for_turn(self, step: Step) -> bool:
        """The other work-items pass the user's breakpoints meanwhile."""
        enabled = [each for each in gdb.breakpoints() if each.enabled]
        resumption = Resumption(step)
        try:
            for each in enabled:
                each.enabled = False
            gdb.execute("continue", to_string=True)
        finally:
            resumption.delete()
            for each in filter(gdb.Breakpoint.is_valid, enabled):
                each.enabled = True
        return isinstance(self.last_stop, gdb.BreakpointEvent)


STEPPER = Stepper()


def add_hooks() -> None:
    """The user's own hooks stay."""
    # No command may fail here: gdb would then stop waiting for the program that it is starting.
    defined = gdb.execute("show user", to_string=True)
    for command in ("next", "step"):
        calls = {f"hook-{command}": "before()", f"hookpost-{command}": f"after('{command}')"}
        if any(f'"{hook}"' in defined for hook in calls):
            continue
        for hook, call in calls.items():
            gdb.execute(f"define {hook}\npython sheaf_gdb.stepping.STEPPER.{call}\nend")
