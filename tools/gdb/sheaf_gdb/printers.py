"""Shows SYCL's types by what they mean. `print -raw-values --` shows their members."""
import itertools
import struct
from typing import Callable, Dict, Iterator, Optional, Tuple, Union

import gdb

from . import work_item
from .arrays import ACCESSORS, VECTORS, sycl_name, vector_length, view_of
from .work_item import index_in, text_of

Children = Iterator[Tuple[str, gdb.Value]]


def item_text(item: gdb.Value) -> str:
    return f"id {text_of(index_in(item['m_index']))} of {text_of(index_in(item['m_extent']))}"


def nd_item_text(_: gdb.Value) -> str:
    item = work_item.current()
    return work_item.describe(item) if item else "(no work-item)"


def group_text(group: gdb.Value) -> str:
    index, count, size = (text_of(index_in(group[name])) for name in ("m_id", "m_count", "m_size"))
    return f"group id {index} of {count}, local range {size}"


def bfloat16_text(number: gdb.Value) -> str:
    return f"{struct.unpack('f', struct.pack('I', int(number['m_bits']) << 16))[0]:.4g}"


Shown = Union[str, gdb.Value]
ONE_VALUE: Dict[str, Callable[[gdb.Value], Shown]] = {
    "id": lambda index: text_of(index_in(index)),
    "range": lambda extent: text_of(index_in(extent)),
    "item": item_text,
    "nd_item": nd_item_text,
    "group": group_text,
    "half": lambda number: number["m_value"],
    "bfloat16": bfloat16_text,
    "multi_ptr": lambda pointer: pointer["m_address"],
    "atomic_ref": lambda atomic: atomic["m_object"].dereference(),
    "reducer": lambda reducer: f"partial result {reducer['m_partials'].dereference()}",
}


class OneValue:
    def __init__(self, show: Callable[[gdb.Value], Shown], value: gdb.Value) -> None:
        self.show, self.value = show, value

    def to_string(self) -> Shown:
        return self.show(self.value)


class Vector:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Children:
        for at in range(vector_length(self.value)):
            yield f"[{at}]", self.value["m_elements"][at]


class Accessor:
    def __init__(self, name: str, value: gdb.Value) -> None:
        self.name, self.view = name, view_of(value)

    def to_string(self) -> str:
        return f"{self.name} of range {text_of(self.view.extent)}"

    def display_hint(self) -> Optional[str]:
        return "array" if len(self.view.extent) < 3 else None

    def children(self) -> Children:
        """Elements, or else rows."""
        first, extent, _ = self.view
        if first is None or 0 in extent:
            return
        outer, row = (extent, ()) if len(extent) == 1 else (extent[:-1], extent[-1:])
        # itertools.product would first list every index of a large accessor.
        for major in range(outer[0]):
            for minor in itertools.product(*map(range, outer[1:])):
                index = (major, *minor)
                yield "".join(f"[{at}]" for at in index), self.view.part(index, row)


def find_printer(value: gdb.Value) -> Union[OneValue, Vector, Accessor, None]:
    if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        if sycl_name(value.type.strip_typedefs().target()) is None:
            return None
        value = value.referenced_value()
    name = sycl_name(value.type)
    if name in ONE_VALUE:
        return OneValue(ONE_VALUE[name], value)
    if name in VECTORS:
        return Vector(value)
    return Accessor(name, value) if name in ACCESSORS else None
