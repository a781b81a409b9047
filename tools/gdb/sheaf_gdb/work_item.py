"""The work-item that the selected thread runs.

compiler/targets/cpu/work_item_record.cpp makes the variable that this file reads.
"""
from typing import Dict, Iterator, Optional, Sequence, Tuple

import gdb

Index = Tuple[int, ...]
FIELDS = ("global_id", "global_range", "local_id", "local_range", "group_id", "group_range")
NO_ITEM = "No work-item: the frame is not in a kernel on native_cpu that was built with -O0 -g."


def numbers_in(array: gdb.Value) -> Index:
    return tuple(int(array[at]) for at in range(array.type.range()[1] + 1))


def index_in(value: gdb.Value) -> Index:
    """The numbers of an id or a range."""
    return numbers_in(value["m_values"])


def text_of(index: Sequence[int]) -> str:
    return "{" + ", ".join(map(str, index)) + "}"


def linear(index: Sequence[int], extent: Sequence[int]) -> int:
    position = 0
    for coordinate, length in zip(index, extent):
        position = position * length + coordinate
    return position


def inlined_frames(frame: gdb.Frame) -> Iterator[gdb.Frame]:
    """From `frame` out to the function that it is inlined into."""
    yield frame
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
        yield frame


def variable_in(frame: gdb.Frame, name: str) -> Optional[gdb.Value]:
    try:
        return frame.read_var(name)
    except (ValueError, RuntimeError):
        return None


def kernel_frames() -> Sequence[gdb.Frame]:
    """The frames of the kernel, from the innermost. It may have called the C library."""
    try:
        frame = gdb.newest_frame()
    except gdb.error:
        return []
    for _ in range(16):
        if frame is None:
            break
        frames = list(inlined_frames(frame))
        if variable_in(frames[-1], "__sheaf_item") is not None:
            return frames
        frame = frames[-1].older()
    return []


def record() -> Optional[gdb.Value]:
    frames = kernel_frames()
    return frames[-1].read_var("__sheaf_item") if frames else None


def current() -> Optional[Dict[str, Index]]:
    """A range kernel has only a global id and range."""
    frames = kernel_frames()
    if not frames:
        return None
    for frame in frames:
        if "call_with_item<" in (frame.name() or ""):
            item = variable_in(frame, "own")
            if item is not None and not item.is_optimized_out:
                return {"global_id": index_in(item["m_index"]),
                        "global_range": index_in(item["m_extent"])}
    known = frames[-1].read_var("__sheaf_item")
    return {field.name: numbers_in(known[field]) for field in known.type.fields()
            if field.name in FIELDS}


def field_of_current(name: str) -> Index:
    item = current()
    if item is None:
        raise gdb.GdbError(NO_ITEM)
    if name not in item:
        raise gdb.GdbError(f"A kernel without an nd_range has no {name}.")
    return item[name]


def describe(item: Dict[str, Index]) -> str:
    return ", ".join(f"{kind} id {text_of(item[kind + '_id'])} of {text_of(item[kind + '_range'])}"
                     for kind in ("global", "local", "group") if kind + "_id" in item)


class InfoWorkItem(gdb.Command):
    """Show the ids of the work-item that the selected thread runs."""

    def __init__(self) -> None:
        super().__init__("info work-item", gdb.COMMAND_STATUS)

    def invoke(self, _argument: str, _from_terminal: bool) -> None:
        item = current()
        if item is None:
            raise gdb.GdbError(NO_ITEM)
        print(describe(item))


class HasId(gdb.Function):
    """Whether the current work-item, or its work-group, has this id.
Usage: break LINE if $work_item(3, 7), or if $work_group(0, 1)"""

    def __init__(self, name: str, field: str) -> None:
        super().__init__(name)
        self.field = field

    def invoke(self, *wanted: gdb.Value) -> bool:
        own = (current() or {}).get(self.field)
        if own is not None and len(own) != len(wanted):
            raise gdb.GdbError(f"The kernel's ids have {len(own)} numbers, not {len(wanted)}.")
        return own == tuple(map(int, wanted))


class Coordinate(gdb.Function):
    """One dimension of an id or a range of the current work-item.
Usage: $global_id(0), and likewise for global_range, local_id, local_range, group_id, group_range"""

    def __init__(self, field: str) -> None:
        super().__init__(field)
        self.field = field

    def invoke(self, dimension: gdb.Value = 0) -> int:
        return coordinate(field_of_current(self.field), dimension)


def coordinate(index: Index, dimension: gdb.Value) -> int:
    if not 0 <= int(dimension) < len(index):
        raise gdb.GdbError(f"There is no dimension {int(dimension)} in {text_of(index)}.")
    return index[int(dimension)]


def add_commands() -> None:
    InfoWorkItem()
    HasId("work_item", "global_id")
    HasId("work_group", "group_id")
    for field in FIELDS:
        Coordinate(field)
