"""Intel's own GPU driver, as scripts/install-runtimes unpacks it, running with no GPU.

It checks every call and compiles every kernel, but runs no kernel and makes no copy.
"""
import os
import re

from drivers import Target, prefix_of

# Each family's slices, sub-slices per slice, and execution units per sub-slice.
FAMILIES = {"bmg": "5x4x8", "pvc": "4x16x8", "dg2": "8x4x16", "tgllp": "1x6x16"}
# A program that waits for a kernel's store never ends.
PATIENCE_SECONDS = 180
FAULT = re.compile(r"gave (ZE_|CL_|an error|error 0x)|ERROR \(ZE_|"
                   r"Abort was called|on the host, not")
# The loader logs an unfinished event as an error, the device is on no bus, and a test may ask for
# too much memory.
EXPECTED = re.compile(r"NOT_READY\) in ze|in zeDevicePciGet|"
                      r"(OUT_OF_\w+_MEMORY|UNSUPPORTED_SIZE)\) in zeMemAlloc")


def targets() -> list[Target]:
    libraries = os.path.join(prefix_of("intel-gpu"), "usr", "lib", "x86_64-linux-gnu")
    if not os.path.isdir(libraries):
        raise FileNotFoundError(f"there is no {libraries}: run scripts/install-runtimes intel-gpu")
    # The driver needs a newer C library than the system's.
    launcher = (f"{libraries}/ld-linux-x86-64.so.2", "--library-path", libraries)
    variables = {
        "NEOReadDebugKeys": "1", "SetCommandStreamReceiver": "1", "UseAubStream": "0",
        "UseExternalAllocatorForSshAndDsh": "0", "AUBDumpCaptureFileName": os.devnull,
        # Without a GPU, the driver would wait for ever for these packets, and never free them.
        "EnableTimestampPacket": "0",
        "OCL_ICD_VENDORS": f"{libraries}/intel-opencl/libigdrcl.so",
        "ZE_ENABLE_ALT_DRIVERS": f"{libraries}/libze_intel_gpu.so.1",
        "ZE_ENABLE_VALIDATION_LAYER": "1", "ZE_ENABLE_PARAMETER_VALIDATION": "1",
        "ZE_ENABLE_HANDLE_LIFETIME": "1", "ZEL_ENABLE_LOADER_LOGGING": "1",
        "ZEL_LOADER_LOG_CONSOLE": "1", "ZEL_LOADER_LOGGING_LEVEL": "trace"}
    return [Target(f"{family}-{backend.replace('_', '-')}", f"{backend}:0",
                   {**variables, "ProductFamilyOverride": family, "HardwareInfoOverride": layout},
                   launcher=launcher)
            for family, layout in FAMILIES.items() for backend in ("level_zero", "opencl")]


def shows_fault(output: str) -> bool:
    return any(FAULT.search(line) and not EXPECTED.search(line) for line in output.splitlines())
