"""Takes samples from the contenders in turn, so that all of them meet the same noise."""
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from .programs import BenchError
from .toolchains import Toolchain

PROTOCOL_VERSION = "2"
# Long enough for the threads of the program that ran last to stop spinning.
SETTLE_SECONDS = 0.005
# Compiling is slow, and peak memory hardly varies.
FEW_SAMPLES = 3

Contender = TypeVar("Contender")


@dataclass(frozen=True)
class Work:
    """What one step must do, as support/problem.hpp counts it, or what is done in a second."""
    bytes: float = 0
    operations: float = 0

    def per_second(self, seconds: float) -> "Work":
        return Work(self.bytes / seconds, self.operations / seconds)


@dataclass
class Measurement:
    name: str
    unit: str
    # One list for each toolchain, Sheaf's first. Less is better.
    samples: list[list[float]]
    work: Work = Work()
    devices: Sequence[str] = ()

    @property
    def best(self) -> list[float]:
        """Noise only ever adds time, so the best samples count."""
        return [min(taken) for taken in self.samples]

    @property
    def ratio(self) -> float:
        """How many times better Sheaf is than the peer."""
        sheaf, peer = self.best
        return peer / sheaf

    @property
    def noise(self) -> float:
        """How far the median sample lies above the best, on the side where that is further."""
        return max(statistics.median(taken) / min(taken) - 1 for taken in self.samples)


def interleave(contenders: Sequence[Contender], count: int,
               sample: Callable[[Contender], float]) -> list[list[float]]:
    samples: list[list[float]] = [[] for _ in contenders]
    turns = list(zip(contenders, samples))
    for _ in range(count):
        for contender, taken in turns:
            time.sleep(SETTLE_SECONDS)
            taken.append(sample(contender))
    return samples


def built(toolchain: Toolchain, program: Path) -> Path:
    binary = toolchain.binary(program)
    if not binary.exists():
        raise BenchError(f"{binary} has not been built")
    return binary


class Server:
    """A benchmark that runs with --serve; support/timing.hpp describes the protocol."""

    def __init__(self, toolchain: Toolchain, program: Path, cleanup: ExitStack) -> None:
        self.binary = built(toolchain, program)
        self.process = cleanup.enter_context(subprocess.Popen(
            [*toolchain.launcher, self.binary, "--serve"], env=toolchain.environment(), text=True,
            bufsize=1, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        cleanup.callback(self.process.kill)
        greeting = self.read_line().split(maxsplit=4)
        if greeting[:2] != ["ready", PROTOCOL_VERSION]:
            raise BenchError(f"{self.binary} does not speak protocol {PROTOCOL_VERSION}")
        self.work, self.device = Work(float(greeting[2]), float(greeting[3])), greeting[4]

    def read_line(self) -> str:
        assert self.process.stdout
        line = self.process.stdout.readline()
        if not line:
            raise BenchError(f"{self.binary} ended with status {self.process.wait()}")
        return line.strip()

    def sample(self) -> float:
        print(file=self.process.stdin)
        return float(self.read_line())

    def check_result(self) -> None:
        self.process.communicate()
        if self.process.returncode != 0:
            raise BenchError(f"{self.binary} failed its check (status {self.process.returncode})")


def step_time(toolchains: list[Toolchain], program: Path, count: int) -> Measurement:
    with ExitStack() as cleanup:
        servers = [Server(toolchain, program, cleanup) for toolchain in toolchains]
        if len({server.work for server in servers}) != 1:
            raise BenchError("the programs solve problems of different sizes")
        samples = interleave(servers, count, Server.sample)
        for server in servers:
            server.check_result()
    return Measurement(program.name, "s", samples, servers[0].work,
                       [server.device for server in servers])


def seconds_taken(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def whole_program(toolchains: list[Toolchain], program: Path, count: int) -> list[Measurement]:
    """Compile time, time from start to exit, and peak memory, on the default device if possible."""
    # A child of this process would report Python's peak memory as its own.
    gnu_time = shutil.which("time")
    if not gnu_time:
        raise BenchError("peak memory is measured with GNU time (Debian: apt-get install time)")

    def run(toolchain: Toolchain, *wrapper: str) -> str:
        done = subprocess.run([*wrapper, *toolchain.launcher, str(built(toolchain, program))],
                              text=True, capture_output=True,
                              env=toolchain.environment(select_device=False))
        if done.returncode != 0:
            raise BenchError(f"{done.args[-1]} ended with status {done.returncode}\n{done.stderr}")
        return done.stderr

    def compile_time(toolchain: Toolchain) -> float:
        return seconds_taken(lambda: toolchain.compile(program, use_cache=False))

    def recompile_time(toolchain: Toolchain) -> float:
        return seconds_taken(lambda: toolchain.compile(program))

    def run_time(toolchain: Toolchain) -> float:
        return seconds_taken(lambda: run(toolchain))

    def peak_bytes(toolchain: Toolchain) -> float:
        assert gnu_time
        return 1024 * float(run(toolchain, gnu_time, "--format=%M").splitlines()[-1])

    few = min(count, FEW_SAMPLES)
    return [
        Measurement("compile", "s", interleave(toolchains, few, compile_time)),
        Measurement("compile_again", "s", interleave(toolchains, few, recompile_time)),
        Measurement("start_to_exit", "s", interleave(toolchains, count, run_time)),
        Measurement("peak_memory", "B", interleave(toolchains, few, peak_bytes)),
    ]
