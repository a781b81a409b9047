"""The drivers that scripts/install-runtimes has installed, and how a test is put on each."""
import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    selector: str
    variables: dict[str, str]
    # It differs from another target only in how the runtime talks to the driver, not in kernels.
    is_second_setup: bool = False
    # What comes before a program on its command line.
    launcher: tuple[str, ...] = ()

    @property
    def backend(self) -> str:
        return self.selector.split(":")[0]


def prefix_of(name: str) -> str:
    data = os.getenv("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(os.getenv("SHEAF_TEST_RUNTIMES") or f"{data}/sheaf/runtimes", name)


def installed(name: str) -> str | None:
    prefix = prefix_of(name)
    return prefix if os.path.exists(f"{prefix}/c++/libstdc++.so.6") else None


def opencl_targets(build: str) -> list[Target]:
    found = []
    for name in ("intel", "pocl"):
        if prefix := installed(name):
            variables = {"OCL_ICD_VENDORS": f"{prefix}/etc/OpenCL/vendors",
                         "LD_LIBRARY_PATH": f"{prefix}/c++",
                         "POCL_CACHE_DIR": f"{build}/tests/pocl-cache"}
            found += [Target(name, "opencl:0", variables),
                      Target(f"{name}-svm", "opencl:0",
                             {**variables, "SHEAF_OPENCL_MEMORY": "svm"}, is_second_setup=True)]
    return found


def level_zero_targets(build: str, opencl: Target) -> list[Target]:
    """The test driver hands its kernels to Intel's OpenCL runtime."""
    driver = f"{build}/tests/libsheaf_test_level_zero.so"
    if not os.path.exists(driver):
        return []
    variables = {**opencl.variables, "ZE_ENABLE_ALT_DRIVERS": driver,
                 "TEST_ZE_SEED": os.getenv("TEST_ZE_SEED", "1"),
                 "ZE_ENABLE_VALIDATION_LAYER": "1", "ZE_ENABLE_PARAMETER_VALIDATION": "1"}
    found = [Target("level-zero", "level_zero:0", variables)]
    if prefix := installed("level-zero"):
        newer = {"LD_LIBRARY_PATH": f"{prefix}/lib", "ZE_ENABLE_HANDLE_LIFETIME": "1"}
        found.append(Target("level-zero-new", "level_zero:0", {**variables, **newer},
                            is_second_setup=True))
    return found


def installed_targets(build: str, backends: list[str]) -> list[Target]:
    """Only those of the `backends` that the build has."""
    found = opencl_targets(build)
    if installed("intel"):
        found += level_zero_targets(build, found[0])
    return [target for target in found if target.backend in backends]
