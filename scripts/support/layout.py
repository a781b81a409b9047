"""layout.py FILE...: checks what C++ files include against the layout, for scripts/lint."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

ABI = ["include/sheaf/abi"]
PUBLIC = [*ABI, "include/sheaf", "include/sycl"]
SYSTEM = [*ABI, "support", "support/processor", "support/system"]
SUPPORT = [*SYSTEM, "support/cache"]
KERNEL = [*ABI, "llvm", "support/assert.hpp", "compiler/kernel"]
TARGET = [*KERNEL, "compiler/targets/common"]
EMBED = [*TARGET, "compiler/targets", "compiler/targets/cpu", "compiler/instrument",
         "compiler/specialise", "compiler/extract", "compiler/embed"]
INTERFACE = [*SUPPORT, "runtime/backends/interface"]
JIT = [*INTERFACE, "runtime/jit"]
SPIRV = [*JIT, "runtime/backends/spirv_common"]
CORE = [*JIT, "runtime/core"]
API = [*CORE, *PUBLIC, "runtime/trace", "runtime/api"]
MATH = [*PUBLIC, "include/sheaf/math", "support", "support/processor", "support/system"]

# What each part may include besides itself. A file belongs to the longest name that it lies under.
MAY_USE: dict[str, list[str]] = {
    "include/sheaf/abi": [],
    "include/sheaf": PUBLIC,
    "include/sycl": PUBLIC,
    "include/CL": PUBLIC,
    "include/syclcompat": PUBLIC,
    "include/syclcompat.hpp": ["include/syclcompat"],
    "include/sheaf/math": ["include/sycl"],
    "devicelib": ABI,
    "support": [*ABI, "support/system/environment.hpp", "support/system/libraries.hpp"],
    "support/processor": ABI,
    "support/system": SYSTEM,
    "support/cache": SYSTEM,
    "driver": [*SUPPORT, "llvm/BinaryFormat", "llvm/Object", "llvm/Support",
               "llvm/TargetParser"],
    "compiler/device_pass": [*ABI, "clang", "llvm"],
    "compiler/frontend": [*ABI, "clang", "llvm", "compiler/device_pass"],
    "compiler/kernel": KERNEL,
    "compiler/spmd": KERNEL,
    "compiler/targets/common": KERNEL,
    "compiler/targets/cpu": [*TARGET, "compiler/spmd"],
    "compiler/targets/ptx": [*TARGET, "support/early_start.hpp"],
    "compiler/targets/spirv": TARGET,
    "compiler/targets": [*TARGET, "compiler/targets/cpu", "compiler/targets/ptx",
                         "compiler/targets/spirv"],
    "compiler/instrument": TARGET,
    "compiler/specialise": TARGET,
    "compiler/extract": TARGET,
    "compiler/embed": EMBED,
    "compiler/passes": EMBED,
    "compiler/link": EMBED,
    "compiler/jit_server": EMBED,
    "runtime/backends/interface": SUPPORT,
    "runtime/jit": INTERFACE,
    "runtime/backends/cpu": JIT,
    "runtime/backends/cuda": JIT,
    "runtime/backends/spirv_common": JIT,
    "runtime/backends/level_zero": SPIRV,
    "runtime/backends/opencl": SPIRV,
    "runtime/core": JIT,
    "runtime/trace": CORE,
    "runtime/checker": CORE,
    "runtime/api": API,
    "runtime/syclcompat": [*API, "include/syclcompat"],
    "libraries/math/common": MATH,
    "libraries/math": [*MATH, "libraries/math/common"],
    "tools": [*PUBLIC, *SUPPORT],
    "examples": [*PUBLIC, "include/syclcompat", "include/sheaf/math"],
}
FREE = ("bench", "scripts", "tests")

# What runs inside programs reaches the system through support/system, or from a folder that is
# named for the system, which CMake builds only there.
SYSTEMS = {"linux", "windows"}
PORTABLE = ("include", "libraries", "runtime", "support", "tools")
BOUND_TO_A_SYSTEM = ("support/processor", "support/system/futex.hpp", "runtime/checker",
                     "include/sheaf/abi/aarch64_level.hpp", "include/sheaf/abi/lowering_socket.hpp")
PORTABLE_C_HEADER = re.compile(r"(CL|level_zero)/.*|(cpuid|stddef)\.h")
SYSTEM_MACRO = re.compile(r"\s*#\s*(el)?if.*\b(_WIN(32|64)|__(linux|unix|ELF|MINGW(32|64))__)\b")


def part_of(path: Path) -> str | None:
    parts = [part for part in MAY_USE if path.is_relative_to(part)]
    return max(parts, key=len) if parts else None


def locate(name: str, source: Path) -> Path | None:
    """None for a header that no rule is about, such as the standard library's."""
    if name.startswith(("llvm/", "clang/")):
        return Path(name)
    folders = (str(source.parent), "", "include", "include/sheaf/math")
    places = [(ROOT / folder / name).resolve() for folder in folders]
    return next((place.relative_to(ROOT) for place in places if place.is_file()), None)


def allows(part: str, header: Path) -> bool:
    owner = part_of(header)
    # Naming a folder does not name a part that lies inside it, unless the folder is no part itself.
    return owner == part or any(
        name == owner if name in MAY_USE else header.is_relative_to(name) for name in MAY_USE[part])


def is_portable(source: Path) -> bool:
    return source.parts[0] in PORTABLE and not SYSTEMS & set(source.parts) and not any(
        source.is_relative_to(name) for name in BOUND_TO_A_SYSTEM)


def is_of_a_system(name: str, header: Path | None) -> bool:
    if header:
        return bool(SYSTEMS & set(header.parts))
    return name.endswith(".h") and not PORTABLE_C_HEADER.fullmatch(name)


def faults_in(source: Path) -> list[str]:
    if source.parts[0] in FREE:
        return []
    part = part_of(source)
    if not part:
        return [f"{source}: its folder has no rule in scripts/support/layout.py"]
    faults = []
    for number, line in enumerate((ROOT / source).read_text("utf-8").splitlines(), 1):
        included = re.match(r'\s*#\s*include\s*[<"](.*?)[>"]', line)
        header = locate(included[1], source) if included else None
        if header and not allows(part, header):
            faults.append(f"{source}:{number}: {part} may not use {header}")
        if is_portable(source) and (SYSTEM_MACRO.match(line)
                                    or included and is_of_a_system(included[1], header)):
            faults.append(f"{source}:{number}: only support/system may know the system")
    return faults


if __name__ == "__main__":
    found = [fault for name in sys.argv[1:] for fault in faults_in(Path(name))]
    sys.exit("\n".join(found) or None)
