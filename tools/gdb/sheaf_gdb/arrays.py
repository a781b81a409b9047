"""Where the elements of accessors, vecs and marrays lie."""
import re
from typing import NamedTuple, Optional

import gdb

from . import work_item
from .work_item import Index, index_in

ACCESSORS = ("accessor", "host_accessor", "local_accessor")
VECTORS = ("vec", "marray")


def sycl_name(type_: gdb.Type) -> Optional[str]:
    """A SYCL class's name, without namespaces and template arguments."""
    tag = type_.strip_typedefs().unqualified().tag or ""
    found = re.fullmatch(r"sycl::(?:\w+::)*(\w+)(?:<.*>)?", tag)
    return found[1] if found else None


def has_member(type_: gdb.Type, name: str) -> bool:
    return any(has_member(field.type, name) if field.is_base_class else field.name == name
               for field in type_.strip_typedefs().fields())


def vector_length(vector: gdb.Value) -> int:
    """A vec of three elements stores four."""
    return int(vector.type.strip_typedefs().template_argument(1))


class View(NamedTuple):
    """What an accessor covers: `extent` elements of an array of `whole`, from `first`."""

    first: Optional[gdb.Value]
    extent: Index
    whole: Index

    def part(self, index: Index, lengths: Index) -> gdb.Value:
        """The array of `lengths` at `index`, which leaves out as many dimensions."""
        if self.first is None:
            raise gdb.GdbError("The accessor has no memory here.")
        type_ = self.first.type.target()
        for length in reversed(lengths):
            type_ = type_.array(length - 1)
        start = self.first + work_item.linear(index + (0,) * len(lengths), self.whole)
        return start.cast(type_.pointer()).dereference()


def view_of(accessor: gdb.Value) -> View:
    pointer = accessor.type.strip_typedefs().template_argument(0).pointer()
    extent = index_in(accessor["m_window"])
    if has_member(accessor.type, "m_first"):
        first = accessor["m_first"].cast(pointer)
        return View(first if int(first) else None, extent, index_in(accessor["m_whole"]))
    item = work_item.record()
    if item is None or not has_member(item.type, "local_memory"):
        return View(None, extent, extent)
    return View((item["local_memory"] + accessor["m_offset_bytes"]).cast(pointer), extent, extent)
