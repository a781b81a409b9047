"""Finds the benchmarks. Each is a folder that holds sycl.cpp and, for NVIDIA GPUs, cuda.cu."""
import re
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
LIMITS = sorted(source.parent for source in BENCH.glob("limits/*/sycl.cpp"))
KERNELS = sorted(source.parent for source in BENCH.glob("kernels/*/sycl.cpp"))
# DPC++ has joint matrices only on CPUs with AMX, so these have no ratio to it.
TENSOR_CORES = sorted(source.parent for source in BENCH.glob("tensor_cores/*/sycl.cpp"))
LAUNCHES = [BENCH / "overheads" / name
            for name in ("launch_and_wait", "launch", "chain_by_events", "chain_by_accessors",
                         "graph_replay", "read_back", "clear_and_launch")]
ONE_KERNEL = BENCH / "overheads" / "one_kernel"
ALL = [*LIMITS, *KERNELS, *TENSOR_CORES, *LAUNCHES, ONE_KERNEL]


class BenchError(Exception):
    """A benchmark could not be built or run, or its result was wrong."""


def with_includes(source: Path) -> set[Path]:
    """A source, and every file in bench/ that it includes."""
    files = {source}
    for name in re.findall(r'^#include "(.*)"', source.read_text(), re.MULTILINE):
        found = [path for path in (source.parent / name, BENCH / name) if path.exists()]
        if found:
            files |= with_includes(found[0])
    return files


def shape_of(kernel: Path) -> str:
    """What a kernel stands for: the words before the colon that opens its problem.hpp."""
    return (kernel / "problem.hpp").read_text().removeprefix("// ").split(":")[0]
