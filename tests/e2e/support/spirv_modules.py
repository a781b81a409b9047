"""Runs spirv-val on the modules that run-time lowering has left in a cache."""
import struct
import subprocess
from pathlib import Path

MAGIC = struct.pack("<I", 0x07230203)
HEADER_BYTES = 20
FUNCTION_END = 56
FUNCTION_START = struct.pack("<HH", 54, 5)


def module_in(entry):
    """A kernel's module ends with its functions."""
    start = entry.index(MAGIC)
    end, opcode = start + HEADER_BYTES, 0
    while opcode != FUNCTION_END or entry.startswith(FUNCTION_START, end):
        opcode, words = struct.unpack_from("<HH", entry, end)
        end += 4 * max(words, 1)
    return entry[start:end]


def faults_in(cache, since):
    """Empty if every module stored `since` then is valid.

    A faulty entry is moved out of the cache, so that the next run meets the fault again.
    """
    faults = ""
    for entry in sorted(Path(cache).glob("*/spirv-*")):
        try:
            if entry.stat().st_mtime < since:
                continue
            module = module_in(entry.read_bytes())
        except FileNotFoundError:  # A test beside this one has moved it.
            continue
        done = subprocess.run(["spirv-val", "--target-env", "spv1.2", "-"], input=module,
                              capture_output=True)
        if done.returncode != 0:
            kept = Path(cache, f"{entry.name}.spv")
            kept.write_bytes(module)
            entry.unlink(missing_ok=True)
            faults += f"{kept} is not valid:\n{done.stderr.decode()}"
    return faults
