"""The lit format of end-to-end tests: each file is a program that exits 0 when all is right.

It is built once for each `// BUILD: flags` line (default: -O2), and run on every device present.
Exit status 77 means that the device lacks an aspect.

With `-D pack=FOLDER`, and perhaps `-D pack_flags=FLAGS`, lit only builds, for another machine.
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


def compile_commands(test, more_flags):
    source = test.getSourcePath()
    return [["sheaf++", *COMMON_FLAGS, *more_flags, *flags, source]
            for flags in builds_of(source, getattr(test.config, "builds", ["-O2"]))]


def pack(test, folder, flags):
    name = ".".join(test.path_in_suite[1:]).removesuffix(".cpp")
    for number, command in enumerate(compile_commands(test, shlex.split(flags))):
        program = os.path.join(folder, f"{name}.{number}")
        status, output = run([*command, "-o", program], test.config.environment)
        if status != 0:
            return lit.Test.Result(lit.Test.FAIL, output)
    return lit.Test.Result(lit.Test.PASS)


class ProgramTest(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        if "pack" in lit_config.params:
            return pack(test, lit_config.params["pack"], lit_config.params.get("pack_flags", ""))

        environment = test.config.environment
        _, listing = run(["sycl-ls"], environment)
        devices = re.findall(r"\[(\w+:\d+)\]", listing)
        if not devices:
            return lit.Test.Result(lit.Test.FAIL, listing)
        has_cuda = any(device.startswith("cuda") for device in devices)
        targets = ["-fsycl-targets=nvptx64-nvidia-cuda"] if has_cuda else []

        os.makedirs(os.path.dirname(test.getExecPath()), exist_ok=True)
        log, ran = "", False
        for number, command in enumerate(compile_commands(test, targets)):
            program = f"{test.getExecPath()}.{number}.exe"
            status, output = run([*command, "-o", program], environment)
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
