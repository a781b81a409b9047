"""Finds the benchmarks. Each is a folder that holds sycl.cpp and, for NVIDIA GPUs, cuda.cu."""
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
KERNELS = sorted(source.parent for source in BENCH.glob("kernels/*/sycl.cpp"))
LAUNCHES = [BENCH / "overheads" / "launch", BENCH / "overheads" / "launch_and_wait"]
ONE_KERNEL = BENCH / "overheads" / "one_kernel"
ALL = [*KERNELS, *LAUNCHES, ONE_KERNEL]


class BenchError(Exception):
    """A benchmark could not be built or run, or its result was wrong."""


def inputs_of(program: Path) -> list[Path]:
    """The files in bench/ that a program may include."""
    return [*program.iterdir(), *program.parent.glob("*.hpp"), *(BENCH / "support").iterdir()]
