# flake8: noqa: F821  (lit supplies `config`)
import os
import shutil
import sys

import lit.formats

config.name = "sheaf"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".cpp", ".test"]
config.excludes = ["Inputs", "support", "unit", "stress"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.sheaf_root, "tests")
sys.path.insert(0, os.path.join(config.test_source_root, "e2e", "support"))

config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.sheaf_root, "bin"), config.llvm_bin, os.environ["PATH"]])
for name, value in os.environ.items():
    if name.startswith("SHEAF_") or name in ("ONEAPI_DEVICE_SELECTOR", "CUDA_PATH"):
        config.environment[name] = value
config.environment.setdefault("SHEAF_CACHE_DIR", os.path.join(config.test_exec_root, "cache"))

passes = os.path.join(config.sheaf_root, "lib", "sheaf", "passes.so")
config.substitutions += [
    ("%opt", f"opt -load-pass-plugin={passes}"),
    ("%root", config.sheaf_root),
    ("%python", sys.executable),
]
if shutil.which("ptxas"):
    config.available_features.add("ptxas")
