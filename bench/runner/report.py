"""Prints measurements as a Markdown table, a row at a time."""
import statistics

from .measure import Measurement

PREFIXES = [(1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n")]
NAME_WIDTH = 16
CELL_WIDTH = 15


def three_digits(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def with_prefix(value: float, unit: str) -> str:
    scale, prefix = next((entry for entry in PREFIXES if value >= entry[0]), PREFIXES[-1])
    return f"{three_digits(value / scale)} {prefix}{unit}"


def ratio(measurement: Measurement) -> float:
    """How many times better Sheaf is. Noise only ever adds time, so the best samples count."""
    sheaf, peer = measurement.samples
    return min(peer) / min(sheaf)


def noise(measurement: Measurement) -> float:
    """How far the median sample lies above the best, on the side where that is further."""
    return max(statistics.median(taken) / min(taken) - 1 for taken in measurement.samples)


class Table:
    def __init__(self, toolchains: list[str]) -> None:
        self.has_peer = len(toolchains) > 1
        self.columns = [*toolchains, *(["Ratio"] if self.has_peer else []), "Noise", "Sheaf's rate"]
        self.row("Benchmark", dict(zip(self.columns, self.columns)))
        print(f"|{'-' * (NAME_WIDTH + 2)}|" + f"{'-' * (CELL_WIDTH + 1)}:|" * len(self.columns))

    def row(self, name: str, cells: dict[str, str]) -> None:
        texts = [cells.get(column, "").rjust(CELL_WIDTH) for column in self.columns]
        print("| " + " | ".join([name.ljust(NAME_WIDTH), *texts]) + " |", flush=True)

    def add(self, measurement: Measurement) -> None:
        best = [min(taken) for taken in measurement.samples]
        cells = {column: with_prefix(value, measurement.unit)
                 for column, value in zip(self.columns, best)}
        cells["Noise"] = f"{noise(measurement):.0%}"
        if self.has_peer:
            cells["Ratio"] = f"{ratio(measurement):.2f}"
        if measurement.work:
            rate = three_digits(measurement.work / best[0] * 1e-9)
            cells["Sheaf's rate"] = f"{rate} {measurement.rate_unit}"
        self.row(measurement.name, cells)

    def add_failure(self, name: str) -> None:
        self.row(name, {self.columns[0]: "failed"})

    def add_summary(self, kernels: list[Measurement], attempted: int) -> None:
        if not self.has_peer or not kernels:
            return
        ratios = [ratio(kernel) for kernel in kernels]
        print(f"\nGeometric mean of {len(kernels)} of {attempted} kernels: "
              f"{statistics.geometric_mean(ratios):.2f}. "
              f"Lowest: {min(kernels, key=ratio).name}, {min(ratios):.2f}. "
              "Above 1, Sheaf is better.")
