"""How each compiler builds a benchmark, and the environment in which the result runs."""
import functools
import hashlib
import os
import shlex
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

from .programs import BENCH, BenchError, with_includes

INSTALL_DPCPP = ("micromamba create -y -p PREFIX -c conda-forge "
                 "dpcpp_linux-64=2025.3.2 intel-opencl-rt")
WINDOWS = "x86_64-w64-mingw32"


@functools.cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@dataclass
class Toolchain:
    name: str
    source_name: str
    command: list[str]
    folder: Path
    selector: str
    # A change to any of these makes every program out of date.
    own_files: list[Path] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    # Its device is not the one that a program would choose.
    needs_selector: bool = False
    is_for_windows: bool = False

    def binary(self, program: Path) -> Path:
        return self.folder / (program.name + (".exe" if self.is_for_windows else ""))

    @property
    def launcher(self) -> list[str]:
        return ["wine"] if self.is_for_windows else []

    def environment(self, select_device: bool = True) -> dict[str, str]:
        variables = {**os.environ, **self.variables, "ONEAPI_DEVICE_SELECTOR": self.selector}
        if not select_device and not self.needs_selector:
            del variables["ONEAPI_DEVICE_SELECTOR"]
        return variables

    def compile(self, program: Path, use_cache: bool = True) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        command = [*self.command, "-std=c++17", f"-I{BENCH}", str(program / self.source_name),
                   "-o", str(self.binary(program))]
        variables = None if use_cache else {**os.environ, "SHEAF_CACHE_SIZE": "0"}
        try:
            done = subprocess.run(command, text=True, capture_output=True, env=variables)
        except OSError as error:
            raise BenchError(f"cannot run {command[0]}: {error.strerror}") from error
        if done.returncode != 0:
            raise BenchError(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")

    def build(self, program: Path) -> None:
        """Compiles a program, unless the last build had the same command and the same contents
        of its inputs. So checkouts can share a folder of programs."""
        inputs = {*with_includes(program / self.source_name), *self.own_files}
        state = [self.command, sorted(digest_of(file) for file in inputs if file.is_file())]
        digest = hashlib.sha256(repr(state).encode()).hexdigest()
        stamp = self.folder / f"{program.name}.stamp"
        if self.binary(program).exists() and stamp.exists() and stamp.read_text() == digest:
            return
        stamp.unlink(missing_ok=True)
        self.compile(program)
        stamp.write_text(digest)


def sycl_flags(fp_model: str) -> list[str]:
    return ["-fsycl", "-O3", f"-ffp-model={fp_model}"]


def sheaf(prefix: Path, out: Path, fp_model: str, flags: list[str], device: str) -> Toolchain:
    back_end = device.split(":")[0]
    targets = ["-fsycl-targets=nvptx64-nvidia-cuda"] if back_end == "cuda" else []
    own_files = [*prefix.glob("bin/sheaf*"), *prefix.glob("lib/sheaf/*"),
                 *(prefix / "include").rglob("*.hpp")]
    # Programs that were built on another machine name that machine's prefix.
    libraries = os.pathsep.join(filter(None, [str(prefix / "lib"), os.getenv("LD_LIBRARY_PATH")]))
    command = [str(prefix / "bin" / "sheaf++"), *sycl_flags(fp_model), *targets, *flags]
    return Toolchain("Sheaf", "sycl.cpp", command, out / f"sheaf-{back_end}", device,
                     own_files, {"LD_LIBRARY_PATH": libraries})


def under_wine(native: Toolchain, prefix: Path) -> Toolchain:
    home = prefix / "lib" / "sheaf" / WINDOWS
    return replace(native, name="Wine", command=[*native.command, f"--target={WINDOWS}"],
                   folder=native.folder.with_name("sheaf-windows"), is_for_windows=True,
                   own_files=[*native.own_files, *home.glob("lib/*")],
                   variables={"WINEPATH": str(home / "bin"), "WINEDEBUG": "-all"})


def dpcpp(prefix: Path | None, out: Path, fp_model: str) -> Toolchain:
    if prefix is None or not (prefix / "bin" / "icpx").exists():
        raise BenchError(f"DPC++ was not found. Install it with\n  {INSTALL_DPCPP}\n"
                         "and name PREFIX with --dpcpp or DPCPP_PREFIX.")
    # The system's C++ library, which Sheaf uses too, in place of the one that conda brings.
    libgcc = subprocess.check_output(["g++", "-print-libgcc-file-name"], text=True).strip()
    library = prefix / "lib"
    command = [str(prefix / "bin" / "icpx"), *sycl_flags(fp_model),
               f"--gcc-install-dir={Path(libgcc).parent}", f"-L{library}",
               f"-Wl,--disable-new-dtags,-rpath,{library}"]
    return Toolchain("DPC++", "sycl.cpp", command, out / "dpcpp", "opencl:cpu")


def share_device(ours: Toolchain, peer: Toolchain, peer_prefix: Path) -> None:
    """Puts both on our device, through the loaders and drivers that DPC++ uses."""
    peer.selector = ours.selector
    ours.variables["LD_LIBRARY_PATH"] += os.pathsep + str(peer_prefix / "lib")
    ours.needs_selector = peer.needs_selector = True


def nvcc(program: str, out: Path, fp_model: str, architecture: str) -> Toolchain:
    fast = ["--use_fast_math"] if fp_model == "fast" else []
    command = [program, "-O3", f"-arch={architecture}", *fast]
    return Toolchain("nvcc", "cuda.cu", command, out / "nvcc", "cuda:*")
