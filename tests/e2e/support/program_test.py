"""The lit format of end-to-end tests: each file is a program that exits 0 when all is right.

It is built once for each `// BUILD: flags` line (default: -O2), and run on every device present and
every driver that drivers.py finds. A line `// BACKENDS: names` keeps it to those back ends.
Each SPIR-V module that is made on the way must pass spirv-val.
Exit status 77 means that the device lacks something, which the last line of output must name.

With `-D on=NAME,NAME`, programs run only on those devices and drivers, such as native_cpu:0,pocl.
With `-D pack=FOLDER`, and perhaps `-D pack_flags=FLAGS`, lit only builds, for another machine.
With `-D runtime=hostile`, `thread` or `address`, programs run on that library of tests/stress.
With `-D checker`, they are built with -fsanitize=sycl. A line `// FAULTY: kind:function` is the
suppression for a fault that a test commits on purpose.
With `-D intel_gpu`, they run on Intel's GPU driver without a GPU, and only its errors count.
With `-D platform=TRIPLE`, they are built for that platform, and run as platforms.py says. A line
`// NOT ON TRIPLE: reason` skips a program there.
"""
import os
import re
import shlex
import subprocess
import time

import intel_gpu
import lit.formats
import lit.Test
import platforms
import spirv_modules
from drivers import Target

COMMON_FLAGS = ["-fsycl", "-Wall", "-Wextra", "-Werror", "-I", os.path.dirname(__file__)]
LACKS_ASPECT = 77
HANG_SECONDS = int(os.getenv("TEST_HANG_SECONDS", "600"))
SANITIZERS = ("thread", "address")
FOLDERS_FOR_SECOND_SETUPS = ("runtime", "scenarios", "opencl", "level_zero")


def directives(test, name):
    with open(test.getSourcePath(), encoding="utf-8") as file:
        return re.findall(rf"^// {name}:(.*)$", file.read(), re.MULTILINE)


def backends_of(test):
    """Empty if any will do."""
    return " ".join(directives(test, "BACKENDS")).split() or getattr(test.config, "backends", [])


def run(command, environment, seconds=HANG_SECONDS):
    try:
        done = subprocess.run(command, env=environment, text=True, timeout=seconds,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    except subprocess.TimeoutExpired as hang:
        said = (hang.stdout or b"").decode(errors="replace")
        return 1, f"$ {shlex.join(command)}\n{said}hung for {seconds} s\n"
    return done.returncode, f"$ {shlex.join(command)}\n{done.stdout}exit {done.returncode}\n"


def environment_on(test, runtime):
    if not runtime:
        return test.config.environment
    folder = os.path.join(test.suite.exec_root, "stress", runtime)
    if not os.path.exists(os.path.join(folder, "libsheaf.so.1")):
        raise FileNotFoundError(f"{folder} has no library: build the target stress_tests")
    lowering = os.path.join(test.config.sheaf_root, "lib", "sheaf", "sheaf-lower")
    return {**test.config.environment, "LD_LIBRARY_PATH": folder,
            "SHEAF_LOWERING_PROGRAM": lowering}


def compile_commands(test, more_flags):
    builds = directives(test, "BUILD") or getattr(test.config, "builds", ["-O2"])
    return [["sheaf++", *COMMON_FLAGS, *more_flags, *shlex.split(flags), test.getSourcePath()]
            for flags in builds]


def name_of(test):
    return ".".join(test.path_in_suite[1:]).removesuffix(".cpp")


def choose_targets(test, devices, parameters):
    targets = [Target(device, device, {}) for device in devices]
    # The libraries of tests/stress have neither OpenCL nor Level Zero.
    if "runtime" not in parameters:
        targets += test.config.driver_targets
    if "intel_gpu" in parameters:
        targets = intel_gpu.targets()
    if "platform" in parameters:
        targets = platforms.targets_of(parameters["platform"], test.config.sheaf_root)
    if "checker" in parameters:
        targets = [each for each in targets if each.backend == "native_cpu"]
    if "on" in parameters:
        targets = [each for each in targets if each.name in parameters["on"].split(",")]
    elif test.path_in_suite[1] not in FOLDERS_FOR_SECOND_SETUPS:
        targets = [each for each in targets if not each.is_second_setup]
    wanted = backends_of(test)
    return [each for each in targets if not wanted or each.backend in wanted]


def note_skips(test, lines):
    """scripts/test shows these at its end."""
    folder = os.path.join(test.config.test_exec_root, "skips")
    os.makedirs(folder, exist_ok=True)
    with open(os.path.join(folder, name_of(test)), "w", encoding="utf-8") as file:
        file.writelines(f"{name_of(test)} on {line}\n" for line in sorted(lines))


def write_suppressions(test):
    path = f"{test.getExecPath()}.suppressions"
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(f"{rule}\n" for rule in directives(test, "FAULTY"))
    return path


def pack(test, folder, flags):
    if backends_of(test) and not {"native_cpu", "cuda"} & set(backends_of(test)):
        return lit.Test.Result(lit.Test.UNSUPPORTED)
    # The pack's runner keeps such a program from the GPU.
    suffix = ".cpu" if backends_of(test) and "cuda" not in backends_of(test) else ""
    for number, command in enumerate(compile_commands(test, shlex.split(flags))):
        program = os.path.join(folder, f"{name_of(test)}.{number}{suffix}")
        status, output = run([*command, "-o", program], test.config.environment)
        if status != 0:
            return lit.Test.Result(lit.Test.FAIL, output)
    return lit.Test.Result(lit.Test.PASS)


class ProgramTest(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        if "pack" in lit_config.params:
            return pack(test, lit_config.params["pack"], lit_config.params.get("pack_flags", ""))

        platform = lit_config.params.get("platform")
        if reasons := directives(test, f"NOT ON {platform}"):
            note_skips(test, [f"{platform}:{reasons[0]}"])
            return lit.Test.Result(lit.Test.UNSUPPORTED, reasons[0])

        runtime = lit_config.params.get("runtime")
        environment = environment_on(test, runtime)
        # A library that is built for a sanitizer loads only into a program that is.
        _, listing = run(["sycl-ls"], environment_on(test, runtime and "hostile"))
        devices = re.findall(r"\[(\w+:\d+)\]", listing)
        if not devices:
            return lit.Test.Result(lit.Test.FAIL, listing)
        targets = choose_targets(test, devices, lit_config.params)
        if not targets:
            return lit.Test.Result(lit.Test.UNSUPPORTED, f"needs one of {backends_of(test)}")
        os.makedirs(os.path.dirname(test.getExecPath()), exist_ok=True)
        has_cuda = any(target.backend == "cuda" for target in targets)
        flags = ["-fsycl-targets=nvptx64-nvidia-cuda"] if has_cuda else []
        if platform:
            flags = platforms.flags_for(platform, targets, " ".join(directives(test, "BUILD")))
        if runtime in SANITIZERS:
            flags += [f"-fsanitize={runtime}", "-gline-tables-only"]
        if "checker" in lit_config.params:
            flags += ["-fsanitize=sycl"]
            environment = {**environment, "SHEAF_CHECK_SUPPRESSIONS": write_suppressions(test)}
        runs_kernels = "intel_gpu" not in lit_config.params
        if not runs_kernels:
            flags += ["-DTEST_KERNELS_DO_NOT_RUN", "-w"]

        log, ran, failed, skips = "", False, [], set()
        start = time.time()
        for number, command in enumerate(compile_commands(test, flags)):
            program = f"{test.getExecPath()}.{number}.{runtime or platform or 'native'}.exe"
            status, output = run([*command, "-o", program], environment)
            log += output
            if status != 0:
                return lit.Test.Result(lit.Test.FAIL, log)
            for target in targets:
                status, output = run([*target.launcher, program],
                                     {**environment, **target.variables,
                                      "ONEAPI_DEVICE_SELECTOR": target.selector},
                                     HANG_SECONDS if runs_kernels else intel_gpu.PATIENCE_SECONDS)
                log += f"on {target.name}:\n{output}"
                said = output.splitlines()[1:-1]
                if not runs_kernels and intel_gpu.shows_fault(output):
                    failed.append(target.name)
                elif status == LACKS_ASPECT and said:
                    skips.add(f"{target.name}: {said[-1]}")
                elif status != 0 and not runs_kernels:
                    skips.add(f"{target.name}: ended early, with {output.splitlines()[-1]}")
                elif status != 0:
                    failed.append(target.name)
                ran = ran or status == 0
        note_skips(test, skips)
        if faults := spirv_modules.faults_in(environment["SHEAF_CACHE_DIR"], since=start):
            return lit.Test.Result(lit.Test.FAIL, log + faults)
        if failed:
            return lit.Test.Result(lit.Test.FAIL, f"{log}failed on {', '.join(failed)}\n")
        return lit.Test.Result(lit.Test.PASS if ran else lit.Test.UNSUPPORTED, log)
