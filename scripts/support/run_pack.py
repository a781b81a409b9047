#!/usr/bin/env python3
"""Runs what scripts/pack packed: the tests on each device, then the benchmarks beside nvcc."""
import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PACK = Path(__file__).resolve().parent
LACKS_ASPECT = 77
SOAK_AT_ONCE = 16


def environment(selector: str | None = None) -> dict[str, str]:
    libraries = [str(PACK / "lib"), *filter(None, [os.getenv("LD_LIBRARY_PATH")])]
    chosen = {"ONEAPI_DEVICE_SELECTOR": selector} if selector else {}
    return {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(libraries), **chosen}


def run_test(program: Path, device: str, seconds: int) -> str:
    try:
        done = subprocess.run([program], env=environment(device), timeout=seconds,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        outcome = {0: "passed", LACKS_ASPECT: "unsupported"}.get(done.returncode, "failed")
        output = done.stdout.decode(errors="replace") + f"exit {done.returncode}"
    except subprocess.TimeoutExpired:
        outcome, output = "failed", f"hung for {seconds} s"
    if outcome != "passed":
        details = f"\n{output}" if outcome == "failed" else ""
        print(f"{outcome.upper()} on {device}: {program.name}{details}", flush=True)
    return outcome


def run_tests(device: str, options: argparse.Namespace) -> bool:
    programs = sorted(PACK.glob("tests/*"))
    if device.startswith("cuda"):
        programs = [each for each in programs if each.suffix != ".cpu"]
        programs += sorted(PACK.glob("examples/*"))
    programs = [program for program in programs if re.search(options.only, program.name)]
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = Counter(pool.map(lambda each: run_test(each, device, options.timeout), programs))
    counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    print(f"{device}: {counts or 'no test matches'}", flush=True)
    return bool(outcomes) and "failed" not in outcomes


def run_benchmarks() -> bool:
    command = [sys.executable, str(PACK / "bench" / "run"), "--peer", "nvcc", "--build", "peer",
               "--sheaf", str(PACK)]
    compared = subprocess.run(command).returncode == 0
    copied = subprocess.run([PACK / "bin" / "copy_2d"], env=environment("cuda:*")).returncode == 0
    return compared and copied


def soak_scenarios(device: str, options: argparse.Namespace) -> bool:
    load = PACK / "tests" / "scenarios.load.0"
    results = []
    for program in sorted(PACK.glob("tests/scenarios.*.0")):
        if program != load and re.search(options.only, program.name):
            print(f"{program.name} on {device}: ", end="", flush=True)
            command = [sys.executable, str(PACK / "bin" / "soak"), "-n", str(SOAK_AT_ONCE),
                       "--runs", str(options.runs), "--timeout", str(options.timeout),
                       "--load", str(load), str(program)]
            results.append(subprocess.run(command, env=environment(device)).returncode == 0)
    return bool(results) and all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("part", nargs="?", choices=["tests", "bench", "soak"],
        help="run only this (default: tests, then bench); soak repeats the scenarios beside a load")
    add("--only", default="", metavar="REGEX", help="run only the tests whose name matches")
    add("--jobs", "-j", type=int, default=4, metavar="N", help="tests to run at once (default: 4)")
    add("--timeout", type=int, default=600, metavar="SECONDS", help="for one test (default: 600)")
    add("--runs", type=int, default=200, metavar="N", help="of each scenario (default: 200)")
    options = parser.parse_args()

    listing = subprocess.run([PACK / "bin" / "sycl-ls"], env=environment(), text=True,
                             stdout=subprocess.PIPE).stdout
    print(listing, end="", flush=True)
    devices = re.findall(r"\[(\w+:\d+)\]", listing)
    if not devices:
        sys.exit("run: there is no device to run on")

    if options.part == "soak":
        return 0 if all([soak_scenarios(each, options) for each in devices]) else 1
    results = [] if options.part == "bench" else [run_tests(each, options) for each in devices]
    if options.part != "tests":
        if any(device.startswith("cuda") for device in devices):
            results.append(run_benchmarks())
        else:
            print("The benchmarks were skipped: they are packed for NVIDIA GPUs.")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
