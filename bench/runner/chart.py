"""Draws each kernel's speed beside the peer's as an SVG bar chart, on a logarithmic scale."""
import math
from html import escape

from .report import Report

WIDTH, LEFT, RIGHT, TOP, BOTTOM, ROW = 760, 120, 50, 84, 32, 20
# One for each floating-point model. They differ in lightness as well as in hue.
COLOURS = ["#1f5fa8", "#f0a030"]
INK, GRID = "#24292f", "#d8dee4"


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}" '
            f'fill="{INK}">{escape(words)}</text>')


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return (f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
            f'fill="{colour}"/>')


def draw(report: Report) -> str:
    kernels = sorted(report.kernels, key=lambda kernel: -kernel[0].ratio)
    doublings = [math.log2(each.ratio) for kernel in kernels for each in kernel]
    low, high = math.floor(min(0, *doublings)), math.ceil(max(1, *doublings))
    bottom = TOP + ROW * len(kernels)

    def x_of(ratio: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log2(ratio) - low) / (high - low)

    title = f"Sheaf's speed, with {report.toolchains[1]} as 1"
    shapes = [box(0, 0, WIDTH, bottom + BOTTOM, "white"), text(LEFT, 26, title, size=17),
              text(LEFT, 45, report.devices[0])]
    for model, name in enumerate(report.fp_models):
        left = LEFT + 300 * model
        legend = f"{name} floating point: geometric mean {report.geometric_mean(model):.2f}"
        shapes += [box(left, 57, 11, 11, COLOURS[model]), text(left + 16, 67, legend)]
    for ratio in (2.0 ** power for power in range(low, high + 1)):
        shapes += [box(x_of(ratio) - 0.5, TOP, 1, bottom - TOP, INK if ratio == 1 else GRID),
                   text(x_of(ratio), bottom + 18, f"{ratio:g}×", "middle")]
    thickness = (ROW - 4) / len(report.fp_models)
    for row, kernel in enumerate(kernels):
        top = TOP + ROW * row + 2
        shapes.append(text(LEFT - 8, top + 12, kernel[0].name, "end"))
        for model, measurement in enumerate(kernel):
            start, end = sorted((x_of(1), x_of(measurement.ratio)))
            y = top + thickness * model
            shapes += [box(start, y, end - start, thickness, COLOURS[model]),
                       text(end + 4, y + thickness / 2 + 3, f"{measurement.ratio:.2f}", size=9)]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + BOTTOM}" '
        f'width="{WIDTH}" font-family="sans-serif" role="img">',
        f"<title>{escape(title)}</title>", *shapes, "</svg>\n"])
