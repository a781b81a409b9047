"""The lit format of end-to-end tests: each file is a program that exits 0 when all is right.

It is built once for each `// BUILD: flags` line (default: -O2), and run on every device present.
Exit status 77 means that the device lacks an aspect.
"""
import os
import re
import shlex
import subprocess

import lit.formats
import lit.Test

COMMON_FLAGS = ["-fsycl", "-Wall", "-Wextra", "-Werror", "-I", os.path.dirname(__file__)]
LACKS_ASPECT = 77
HANG_SECONDS = 600


def builds_of(source, default):
    with open(source, encoding="utf-8") as file:
        lines = re.findall(r"^// BUILD:(.*)$", file.read(), re.MULTILINE)
    return [shlex.split(line) for line in lines or default]


def run(command, environment):
    try:
        done = subprocess.run(command, env=environment, text=True, timeout=HANG_SECONDS,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    except subprocess.TimeoutExpired:
        return 1, f"$ {shlex.join(command)}\nhung for {HANG_SECONDS} s\n"
    return done.returncode, f"$ {shlex.join(command)}\n{done.stdout}exit {done.returncode}\n"


class ProgramTest(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        environment = test.config.environment
        _, listing = run(["sycl-ls"], environment)
        devices = re.findall(r"\[(\w+:\d+)\]", listing)
        if not devices:
            return lit.Test.Result(lit.Test.FAIL, listing)
        has_cuda = any(device.startswith("cuda") for device in devices)
        targets = ["-fsycl-targets=nvptx64-nvidia-cuda"] if has_cuda else []

        source = test.getSourcePath()
        os.makedirs(os.path.dirname(test.getExecPath()), exist_ok=True)
        log, ran = "", False
        for number, flags in enumerate(builds_of(source, getattr(test.config, "builds", ["-O2"]))):
            program = f"{test.getExecPath()}.{number}.exe"
            status, output = run(
                ["sheaf++", *COMMON_FLAGS, *targets, *flags, source, "-o", program], environment)
            log += output
            if status != 0:
                return lit.Test.Result(lit.Test.FAIL, log)
            for device in devices:
                status, output = run([program], {**environment, "ONEAPI_DEVICE_SELECTOR": device})
                log += f"on {device}:\n{output}"
                if status not in (0, LACKS_ASPECT):
                    return lit.Test.Result(lit.Test.FAIL, log)
                ran = ran or status == 0
        return lit.Test.Result(lit.Test.PASS if ran else lit.Test.UNSUPPORTED, log)
