"""Runs each CASE of a source file: it must be reported as its comments say, and its twin never.

`// fault: KIND` marks the line of an error, and `// note` a line that the report must name too.
"""
import argparse
import re
import subprocess
import sys

REPORT = re.compile(r"^(.*?)(?::(\d+):\d+)?: (error|note): .*?(?: \[([a-z-]+)\])?$", re.MULTILINE)


def cases_in(source):
    cases = {}
    with open(source, encoding="utf-8") as file:
        for number, line in enumerate(file, 1):
            if name := re.match(r"CASE\((\w+)\)", line):
                errors, notes = cases[name[1]] = [], set()
            if kind := re.search(r"// fault: ([a-z-]+)", line):
                errors.append((number, kind[1]))
            if re.search(r"// (fault: [a-z-]+, )?note$", line):
                notes.add(number)
    return cases


def problem_with(program, name, errors, notes):
    for twin in ("faulty", "fixed"):
        done = subprocess.run([program, name, twin], capture_output=True, text=True, timeout=600)
        found = REPORT.findall(done.stderr)
        if twin == "fixed":
            is_right = done.returncode == 0 and not done.stderr
        else:
            reported = [(int(line or 0), kind) for _, line, what, kind in found if what == "error"]
            named = {int(line or 0) for _, line, what, _ in found if what == "note"}
            is_right = done.returncode == 66 and sorted(reported) == errors and notes <= named
        if not is_right:
            return (f"{name} {twin}: expected {errors} with notes at {sorted(notes)}, "
                    f"exit {done.returncode}\n{done.stderr}")
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("source")
    parser.add_argument("program")
    options = parser.parse_args()
    cases = cases_in(options.source)
    failures = 0
    for name, expected in cases.items():
        attempts = (problem_with(options.program, name, *expected) for _ in range(options.runs))
        if problem := next(filter(None, attempts), None):
            print(problem)
            failures += 1
    print(f"{len(cases) - failures} of {len(cases)} cases held in {options.runs} runs")
    return 1 if failures or not cases else 0


sys.exit(main())
