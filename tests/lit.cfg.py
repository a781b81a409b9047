# flake8: noqa: F821  (lit supplies `config`)
import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

config.name = "sheaf"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".cpp", ".test"]
config.excludes = ["Inputs", "support", "unit", "fuzz", "stress", "memory_order", "bridge"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.sheaf_root, "tests")
sys.path.insert(0, os.path.join(config.test_source_root, "e2e", "support"))

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.sheaf_root, "bin"), config.llvm_bin, os.environ["PATH"]])
for name, value in os.environ.items():
    if name.startswith(("SHEAF_", "ZE_", "OCL_ICD_", "TEST_ZE_")) or name in (
            "ONEAPI_DEVICE_SELECTOR", "CUDA_PATH", "CPLUS_INCLUDE_PATH"):
        config.environment[name] = value
config.environment.setdefault("SHEAF_CACHE_DIR", os.path.join(config.test_exec_root, "cache"))

passes = os.path.join(config.sheaf_root, "lib", "sheaf", "passes.so")
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={passes}"),
    ("%root", config.sheaf_root),
    ("%python", sys.executable),
]
programs = ["ccache", "clangd-14", "clangd-22", "dpkg-shlibdeps", "file", "g++", "gdb", "git",
            "llvm-cov", "make", "mpicxx.openmpi", "pkg-config", "ptxas"]
config.available_features.update(
    name for name in programs if shutil.which(name, path=config.environment["PATH"]))

# A container may forbid profiling.
record = "perf record --quiet --no-buildid-cache --no-bpf-event --event cpu-clock:u"
config.forbidden_programs = set()
if shutil.which("perf"):
    trial = subprocess.run([*record.split(), "--output", "-", "true"], capture_output=True)
    (config.forbidden_programs if trial.returncode else config.available_features).add("perf")
config.substitutions += [("%perf_record", record + " --output perf.data"),
                         ("%mpirun", "mpirun.openmpi --timeout 600")]

# Any number of ranks may run, and they talk over the loopback interface.
config.environment.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
config.environment.update({f"OMPI_MCA_{name}": value for name, value in {
    "rmaps_base_oversubscribe": "1", "hwloc_base_binding_policy": "none", "plm": "isolated",
    "mpi_yield_when_idle": "1", "oob_tcp_if_include": "lo", "pml": "ob1", "btl": "self,tcp",
    "btl_tcp_if_include": "lo"}.items()})

# Each installed driver is a feature, and %{its-name} puts a command on it.
import drivers  # noqa: E402

config.driver_targets = drivers.installed_targets(config.sheaf_root, config.backends_built)
config.available_features.update(f"built-{name}" for name in config.backends_built)
for target in config.driver_targets:
    settings = {**target.variables, "ONEAPI_DEVICE_SELECTOR": target.selector}
    prefix = shlex.join(["env", *(f"{name}={value}" for name, value in settings.items())])
    config.substitutions.append((f"%{{{target.name}}}", prefix))
    config.available_features.add(target.name)

model = os.path.join(config.test_exec_root, "stress", "real", "model")
if os.path.exists(model):
    config.available_features.add("model")
    config.substitutions.append(("%model", model))
