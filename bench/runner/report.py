"""Prints measurements as Markdown tables, a row at a time, and keeps them for the chart."""
import statistics
from pathlib import Path

from . import programs
from .measure import Measurement, Work

PREFIXES = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ"),
            (1e-9, "n")]
WIDTHS = {"Benchmark": 20, "Shape": 24, "Sheaf's rate": 12}
NUMBER_WIDTH = 8


def with_prefix(value: float, unit: str) -> str:
    scale, prefix = next((entry for entry in PREFIXES if value >= entry[0]), PREFIXES[-1])
    value /= scale
    return f"{value:.0f} {prefix}{unit}" if value >= 99.95 else f"{value:#.3g} {prefix}{unit}"


def width(column: str) -> int:
    return max(WIDTHS.get(column, NUMBER_WIDTH), len(column))


def is_text(column: str) -> bool:
    return column in ("Benchmark", "Shape")


class Report:
    def __init__(self, toolchains: list[str], fp_models: list[str]) -> None:
        self.toolchains, self.fp_models = toolchains, fp_models
        self.has_peer = len(toolchains) > 1
        # One measurement for each floating-point model.
        self.kernels: list[list[Measurement]] = []
        self.failed: list[Path] = []
        # The best that any program in limits/ did in a second, whichever compiler built it.
        self.limit = Work()
        self.devices: list[str] = []
        self.columns: list[str] = []
        self.lines: list[str] = []

    def add(self, program: Path, by_model: list[Measurement]) -> None:
        first = by_model[0]
        self.devices = self.devices or list(first.devices)
        cells = {"Benchmark": f"`{first.name}`"}
        if program in programs.KERNELS:
            self.kernels.append(by_model)
            cells["Shape"] = programs.shape_of(program)
        for model, measurement in zip(self.fp_models, by_model):
            suffix = "" if measurement is first else f", {model}"
            for toolchain, best in zip(self.toolchains, measurement.best):
                cells[toolchain + suffix] = with_prefix(best, measurement.unit)
            if self.has_peer:
                cells["Ratio" + suffix] = f"{measurement.ratio:.2f}"
        if program in programs.LIMITS:
            most = first.work.per_second(min(first.best))
            self.limit = Work(max(self.limit.bytes, most.bytes),
                              max(self.limit.operations, most.operations))
            cells["Sheaf's rate"] = self.rate_and_share(first)[0]
        elif program in programs.KERNELS and self.limit.bytes and self.limit.operations:
            cells["Sheaf's rate"], share = self.rate_and_share(first)
            cells["Of the limit"] = f"{share:.0%}"
        cells["Noise"] = f"{max(measurement.noise for measurement in by_model):.0%}"
        self.print_row(cells)

    def add_failure(self, program: Path) -> None:
        self.failed.append(program)

    def rate_and_share(self, measurement: Measurement) -> tuple[str, float]:
        """Sheaf's bandwidth or arithmetic, whichever is nearer to the device's limit."""
        rate = measurement.work.per_second(measurement.best[0])
        return max([(with_prefix(done, unit), done / most) for done, most, unit in (
            (rate.bytes, self.limit.bytes, "B/s"),
            (rate.operations, self.limit.operations, "FLOP/s")) if done], key=lambda each: each[1])

    def geometric_mean(self, model: int) -> float:
        return statistics.geometric_mean(kernel[model].ratio for kernel in self.kernels)

    def finish(self) -> None:
        self.print("")
        for model, name in enumerate(self.fp_models if self.has_peer and self.kernels else []):
            ranked = sorted((kernel[model] for kernel in self.kernels), key=lambda each: each.ratio)
            self.print(f"- Under {name} floating point, the geometric mean of {len(ranked)} "
                       f"kernels' ratios is **{self.geometric_mean(model):.2f}**. The median is "
                       f"{statistics.median(each.ratio for each in ranked):.2f}, and the lowest is "
                       f"`{ranked[0].name}`, {ranked[0].ratio:.2f}.")
        if self.limit.bytes and self.limit.operations:
            self.print(f"- The limits are {with_prefix(self.limit.bytes, 'B/s')} and "
                       f"{with_prefix(self.limit.operations, 'FLOP/s')}.")
        for toolchain, device in zip(self.toolchains, self.devices):
            self.print(f"- {toolchain} ran on {device}.")
        if self.failed:
            self.print(f"- **Failed:** {', '.join(program.name for program in self.failed)}.")

    def print_row(self, cells: dict[str, str]) -> None:
        """Starts a new table if the columns have changed."""
        if list(cells) != self.columns:
            self.columns = list(cells)
            self.print("")
            self.print_row({column: column for column in cells})
            self.print("|" + "".join("-" * (width(column) + 1) + ("-|" if is_text(column) else ":|")
                                     for column in cells))
        self.print("| " + " | ".join((text.ljust if is_text(column) else text.rjust)(width(column))
                                     for column, text in cells.items()) + " |")

    def print(self, line: str) -> None:
        self.lines.append(line)
        print(line, flush=True)
