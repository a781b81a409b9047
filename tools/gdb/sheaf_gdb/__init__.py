"""SYCL's types and work-items in gdb."""
from functools import lru_cache

import gdb

from . import methods, printers, stepping, work_item


@lru_cache(maxsize=None)
def install() -> None:
    """gdb loads libsheaf anew for each run, and only the first call counts."""
    gdb.pretty_printers.append(printers.find_printer)
    gdb.xmethods.append(methods.Matcher())
    work_item.add_commands()
    stepping.add_hooks()
