"""Lets expressions use subscripts and getters, which a kernel has only as inlined code."""
import math
from typing import Callable, Dict, Iterator, List, Optional, Tuple

import gdb
import gdb.xmethod

from . import work_item
from .arrays import ACCESSORS, VECTORS, sycl_name, view_of
from .work_item import coordinate, field_of_current, index_in, linear

Method = Callable[..., object]


def subscript(accessor: gdb.Value, where: gdb.Value) -> gdb.Value:
    view = view_of(accessor)
    name = sycl_name(where.type)
    index = index_in(where["m_index"] if name == "item" else where) if name else (int(where),)
    return view.part(index, view.whole[len(index):])


def of_current(field: str) -> Method:
    return lambda _, dimension: coordinate(field_of_current(field), dimension)


def linear_of_current(kind: str) -> Method:
    return lambda _: linear(field_of_current(kind + "_id"), field_of_current(kind + "_range"))


def of_member(member: str) -> Method:
    return lambda owner, dimension: coordinate(index_in(owner[member]), dimension)


def element(at: int) -> Method:
    return lambda vector: vector["m_elements"][at]


def of_index(index: gdb.Value, dimension: gdb.Value) -> int:
    return coordinate(index_in(index), dimension)


# By class, and then by name and number of arguments.
METHODS: Dict[str, Dict[Tuple[str, int], Method]] = {
    **dict.fromkeys(("id", "range"), {("operator[]", 1): of_index, ("get", 1): of_index}),
    "item": {("operator[]", 1): of_member("m_index"),
             ("get_id", 1): of_member("m_index"),
             ("get_id", 0): lambda item: item["m_index"],
             ("get_range", 1): of_member("m_extent"),
             ("get_range", 0): lambda item: item["m_extent"]},
    "nd_item": {**{("get_" + field, 1): of_current(field) for field in work_item.FIELDS},
                **{(f"get_{kind}_linear_id", 0): linear_of_current(kind)
                   for kind in ("global", "local", "group")},
                ("get_group", 1): of_current("group_id")},
    **dict.fromkeys(VECTORS, {("operator[]", 1): lambda vector, at: vector["m_elements"][at],
                              **{(name, 0): element(at) for at, name in enumerate("xyzw")}}),
    **dict.fromkeys(ACCESSORS, {("operator[]", 1): subscript,
                                ("get_range", 0): lambda accessor: accessor["m_window"],
                                ("size", 0): lambda accessor: math.prod(view_of(accessor).extent)}),
}


class Worker(gdb.xmethod.XMethodWorker):
    def __init__(self, method: Method, parameter: Optional[gdb.Type]) -> None:
        self.method, self.parameter = method, parameter

    def get_arg_types(self) -> Optional[gdb.Type]:
        return self.parameter

    def get_result_type(self, *arguments: gdb.Value) -> gdb.Type:
        return self(*arguments).type

    def __call__(self, owner: gdb.Value, *arguments: gdb.Value) -> gdb.Value:
        return gdb.Value(self.method(owner.dereference(), *arguments))


def index_types(accessor: gdb.Type) -> Iterator[gdb.Type]:
    rank = int(accessor.template_argument(1))
    for name in (f"id<{rank}>", f"item<{rank}, true>", f"item<{rank}, false>"):
        try:
            yield gdb.lookup_type("sycl::" + name)
        except gdb.error:
            pass


class Matcher(gdb.xmethod.XMethodMatcher):
    def __init__(self) -> None:
        super().__init__("sheaf")

    def match(self, class_type: gdb.Type, name: str) -> List[Worker]:
        methods = METHODS.get(sycl_name(class_type) or "", {})
        workers = []
        if (name, 0) in methods:
            workers.append(Worker(methods[name, 0], None))
        if (name, 1) in methods:
            method = methods[name, 1]
            parameters = [gdb.lookup_type("int"), gdb.lookup_type("unsigned long")]
            if method is subscript:
                parameters += index_types(class_type)
            workers += [Worker(method, parameter) for parameter in parameters]
        return workers
