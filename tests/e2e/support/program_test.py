"""The lit format of end-to-end tests: each file is a program that exits 0 when all is right.

It is built once for each `// BUILD: flags` line (default: -O2), and run on every device present.
Exit status 77 means that the device lacks an aspect.

With `-D pack=FOLDER`, and perhaps `-D pack_flags=FLAGS`, lit only builds, for another machine.
With `-D runtime=hostile`, `thread` or `address`, programs run on that library of tests/stress.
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
SANITIZERS = ("thread", "address")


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


def environment_on(test, runtime):
    if not runtime:
        return test.config.environment
    folder = os.path.join(test.suite.exec_root, "stress", runtime)
    if not os.path.exists(os.path.join(folder, "libsheaf.so.1")):
        raise FileNotFoundError(f"{folder} has no library: build the target stress_tests")
    return {**test.config.environment, "LD_LIBRARY_PATH": folder}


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

        runtime = lit_config.params.get("runtime")
        environment = environment_on(test, runtime)
        # A library that is built for a sanitizer loads only into a program that is.
        _, listing = run(["sycl-ls"], environment_on(test, runtime and "hostile"))
        devices = re.findall(r"\[(\w+:\d+)\]", listing)
        if not devices:
            return lit.Test.Result(lit.Test.FAIL, listing)
        has_cuda = any(device.startswith("cuda") for device in devices)
        flags = ["-fsycl-targets=nvptx64-nvidia-cuda"] if has_cuda else []
        if runtime in SANITIZERS:
            flags += [f"-fsanitize={runtime}", "-gline-tables-only"]

        os.makedirs(os.path.dirname(test.getExecPath()), exist_ok=True)
        log, ran = "", False
        for number, command in enumerate(compile_commands(test, flags)):
            program = f"{test.getExecPath()}.{number}.{runtime or 'exe'}"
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
