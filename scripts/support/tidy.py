"""tidy.py BUILD FILE...: runs clang-tidy on C++ files, for scripts/lint.

Parsing LLVM's, SYCL's and the standard headers would take most of the time, so files with like
flags share one precompiled header of all the outside headers that they include. A private header is
checked with each file that includes it, and the public ones together, in a file of their own.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# For what sheaf++ compiles, and CMake therefore knows nothing of.
PROGRAM_FLAGS = ["-std=c++20", "-D__SYCL_SINGLE_SOURCE__=1", "-D__SHEAF__=1",
                 "-DSYCL_LANGUAGE_VERSION=202012L", f"-I{ROOT}", f"-I{ROOT}/bench",
                 f"-I{ROOT}/include/sheaf/math",
                 f"-I{ROOT}/tests/e2e/support", f"-I{ROOT}/tests/checker/Inputs"]


@dataclass(frozen=True)
class Job:
    source: Path
    flags: tuple[str, ...]
    macros: tuple[str, ...] = ()


def split_command(source: Path, command: str) -> Job:
    """Keeps the flags that change what a file means."""
    words = re.sub(r"-isystem ", "-isystem", command)
    kept = [word for word in shlex.split(words)
            if re.match(r"-I|-isystem|-std=|-D|-m|-fno-(exceptions|rtti)", word)]
    return Job(source, tuple(word for word in kept if not word.startswith("-D")),
               tuple(word for word in kept if word.startswith("-D") and word != "-DNDEBUG"))


def platform_of(file: Path) -> str | None:
    """The other platform that alone can compile `file`."""
    name = str(file).removeprefix(str(ROOT))
    if "aarch64" in name:
        return "aarch64-linux-gnu"
    return "x86_64-w64-mingw32" if "windows" in name else None


def plan(build: Path, files: list[Path], scratch: Path) -> list[Job]:
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    settings = (build / "CMakeCache.txt").read_text()
    cuda = re.search(r"^SHEAF_CUDA_INCLUDE:PATH=(/.*)", settings, re.M)
    program_flags = (*PROGRAM_FLAGS, f"-isystem{ROOT}/include")

    jobs = []
    for source in (file for file in files if file.suffix == ".cpp"):
        text = source.read_text()
        target = [f"--target={platform}"] if (platform := platform_of(source)) else []
        if source in commands:
            jobs.append(split_command(source, commands[source]))
        elif "RUN: not sheaf++" in text:
            print(f"skipped {source.relative_to(ROOT)}: it is meant not to compile")
        elif '.inc"' in text:
            print(f"skipped {source.relative_to(ROOT)}: the manual holds parts of it")
        elif re.search(r"#include <cu(da|blas)", text):
            if cuda:
                jobs.append(Job(source, (*program_flags, f"-isystem{cuda[1]}")))
            else:
                print(f"skipped {source.relative_to(ROOT)}: it needs the CUDA toolkit")
        elif "#include <mpi.h>" in text:
            if mpi := next(Path("/usr/lib").glob("*/openmpi/include"), None):
                jobs.append(Job(source, (*program_flags, f"-isystem{mpi}")))
            else:
                print(f"skipped {source.relative_to(ROOT)}: it needs Open MPI")
        elif source.parent.name == "bridge":
            jobs.append(Job(source, program_flags, ('-DLINUX_LIBRARY=""', "-DBRIDGES=BRIDGE(f)")))
        elif "#ifdef __SHEAF__\n#error" in text:
            jobs.append(Job(source, ("-std=c++20", f"-isystem{ROOT}/include")))
        elif source.is_relative_to(ROOT / "devicelib"):
            jobs.append(Job(source, ("-std=c++20", "-fno-builtin", f"-I{ROOT}",
                                     f"-I{ROOT}/include", *target)))
        else:
            jobs.append(Job(source, (*program_flags, *target)))

    public = [file for file in files
              if file.is_relative_to(ROOT / "include") and not platform_of(file)]
    if public:
        shutil.copy(ROOT / ".clang-tidy", scratch)
        source = scratch / "public_headers.cpp"
        source.write_text("".join(f'#include "{header}"\n' for header in public))
        jobs.append(Job(source, (*PROGRAM_FLAGS, f"-I{ROOT}/include")))
    return jobs


def outside_headers(job: Job) -> list[str]:
    """What `job` includes in angle brackets, itself or through the project's private headers."""
    folders = [Path(flag[2:]) for flag in job.flags if flag.startswith("-I")]
    found, pending, seen = [], [job.source], set()
    while pending:
        file = pending.pop()
        for bracket, name in re.findall(r'^#include ([<"])(.*?)[>"]', file.read_text(), re.M):
            nearby = [file.parent] if bracket == '"' else []
            own = next((path / name for path in nearby + folders if (path / name).is_file()), None)
            if own and platform_of(own.resolve()) not in (None, platform_of(job.source)):
                continue
            if own and own.resolve() not in seen:
                seen.add(own.resolve())
                pending.append(own)
            elif not own and name.endswith((".h", ".hpp", Path(name).stem)):
                found.append(name)
    return found


def configures_headers(job: Job) -> bool:
    return bool(re.search(r"^#(define|undef)(?s:.*)^#include|^// LINT: alone",
                          job.source.read_text(), re.M))


def precompile(jobs: list[Job], header: Path) -> dict[Job, list[str]]:
    names = dict.fromkeys(name for job in jobs for name in outside_headers(job))
    header.write_text("".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n"
                              for name in names))
    subprocess.run(["clang++-22", *jobs[0].flags, "-w", "-fpch-instantiate-templates", str(header),
                    "-o", f"{header}.pch"], check=True)
    return {job: ["-include-pch", f"{header}.pch"] for job in jobs}


def is_clean(job: Job, more_flags: list[str], plugin: Path) -> bool:
    done = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--load={plugin}", str(job.source), "--", "-w",
         *job.flags, *job.macros, *more_flags],
        text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        print(done.stdout or f"clang-tidy failed on {job.source}\n", end="", flush=True)
    return done.returncode == 0


def main(build: Path, files: list[Path]) -> int:
    with (tempfile.TemporaryDirectory() as scratch,
          ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool):
        plugin = build.resolve() / "tidy_scope.so"
        jobs = plan(build, files, Path(scratch))
        alike = defaultdict(list)
        for job in jobs:
            if outside_headers(job) and not configures_headers(job):
                alike[job.flags].append(job)
        groups = [group for group in alike.values() if len(group) > 2]
        headers = [Path(scratch, f"{number}.hpp") for number in range(len(groups))]
        shared = {job: flags for made in pool.map(precompile, groups, headers)
                  for job, flags in made.items()}
        clean = sum(pool.map(lambda job: is_clean(job, shared.get(job, []), plugin), jobs))
    print(f"{clean} of {len(jobs)} files are clean")
    return 0 if clean == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
