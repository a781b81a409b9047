"""Fails each of the driver's calls in turn, under a program that prints every error that it gets.

usage: fail_each_call.py PROGRAM ORDINAL...
"""
import os
import re
import subprocess
import sys

CALLS = """zeContextCreate zeMemAllocDevice zeMemAllocHost zeEventPoolCreate zeEventCreate
    zeEventQueryStatus zeEventHostSynchronize zeEventHostReset zeCommandListCreateImmediate
    zeCommandListAppendBarrier zeCommandListAppendMemoryFill zeCommandListAppendMemoryCopy
    zeCommandListAppendMemoryCopyRegion zeCommandListAppendLaunchKernel zeModuleCreate
    zeKernelCreate zeKernelSetArgumentValue zeKernelSetGroupSize""".split()
# A USM allocation that fails returns null, which the program then passes to a fill.
RESULTS = {"lost": "DEVICE_LOST",
           "host_memory": "OUT_OF_HOST_MEMORY|has no room|fill is a null pointer"}

status = 0
for failure, name in [(f"{call}@{ordinal}={result}", name) for call in CALLS
                      for ordinal in sys.argv[2:] for result, name in RESULTS.items()]:
    done = subprocess.run([sys.argv[1]], env={**os.environ, "TEST_ZE_FAIL": failure}, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
    # Wrong results, which give status 1, must come with the cause.
    if done.returncode not in (0, 1) or not re.search(f"{name}|all is right", done.stdout):
        print(f"TEST_ZE_FAIL={failure} gave status {done.returncode}:\n{done.stdout}")
        status = 1
sys.exit(status)
