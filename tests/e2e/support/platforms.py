"""How programs for another platform run here: under QEMU or Wine, after `scripts/cross build`."""
import functools
import os
import subprocess

from drivers import Target, installed_targets, prefix_of

ARM = "aarch64-linux-gnu"
WINDOWS = "x86_64-w64-mingw32"

# QEMU counts a vector's bytes. Signing pointers would take most of its time.
ARM_PROCESSORS = {"neon": "cortex-a72",
                  "sve128": "max,pauth=off,sve-default-vector-length=16",
                  "sve256": "max,pauth=off,sve-default-vector-length=32",
                  "sve512": "max,pauth=off,sve-default-vector-length=64"}


def arm_targets(build: str) -> list[Target]:
    # This machine's lowering program makes code for any host.
    variables = {"QEMU_LD_PREFIX": f"/usr/{ARM}", "TEST_LAUNCHER": "qemu-aarch64",
                 "SHEAF_LOWERING_PROGRAM": f"{build}/lib/sheaf/sheaf-lower",
                 "LD_LIBRARY_PATH": ":".join(f"{prefix_of('arm-math')}/usr/lib/{ARM}/{folder}"
                                             for folder in ("", "openblas-pthread"))}
    return [Target(name, "native_cpu:0", {**variables, "QEMU_CPU": model},
                   launcher=("qemu-aarch64",)) for name, model in ARM_PROCESSORS.items()]


@functools.cache
def start_wine(build: str) -> dict[str, str]:
    """Returns the variables that lead to the server.

    Its services inherit the first program's output, and would keep that test from ending.
    """
    # Debian's Wine looks for its server under TMPDIR, which lit changes after reading this.
    variables = {"WINEPREFIX": os.getenv("WINEPREFIX", f"{build}/tests/wine"), "WINEDEBUG": "-all",
                 "TMPDIR": f"{build}/tests"}
    os.makedirs(variables["WINEPREFIX"], exist_ok=True)
    for command in (["wineserver", "--persistent=120"], ["wine", "cmd", "/c", "exit"]):
        subprocess.run(command, env={**os.environ, **variables},
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return variables


def windows_targets(build: str) -> list[Target]:
    variables = {**start_wine(build), "WINEPATH": f"{build}/lib/sheaf/{WINDOWS}/bin"}
    found = [Target("wine", "native_cpu:0", variables, launcher=("wine",))]
    # tests/platforms/bridge takes the programs' calls to this machine's drivers.
    bridges = {"SHEAF_OPENCL_LOADER": f"{build}/tests/bridges/OpenCL.dll.so",
               "SHEAF_LEVEL_ZERO_LOADER": f"{build}/tests/bridges/ze_loader.dll.so"}
    if all(map(os.path.exists, bridges.values())):
        found += [Target(f"wine-{each.name}", each.selector,
                         {**each.variables, **variables, **bridges}, launcher=("wine",))
                  for each in installed_targets(build, ["opencl", "level_zero"])
                  if each.name in ("intel", "level-zero")]
    return found


def targets_of(platform: str, build: str) -> list[Target]:
    if not os.path.exists(f"{build}/lib/sheaf/{platform}"):
        raise FileNotFoundError(f"run 'scripts/cross build {platform}' first")
    return {ARM: arm_targets, WINDOWS: windows_targets}[platform](build)


def flags_for(platform: str, targets: list[Target], builds: str) -> list[str]:
    """Code for GPUs takes time to compile, so it is left out where none would run."""
    flags = [f"--target={platform}", *(["-l:libquadmath.a"] if platform == WINDOWS else [])]
    if all(each.backend == "native_cpu" for each in targets):
        flags.append("-fsycl-targets=native_cpu")
    elif "-fsycl-targets" in builds:
        flags.append("-fsycl-targets=spir64")
    return flags
