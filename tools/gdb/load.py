"""gdb runs this file when it loads libsheaf. docs/debugging.md says what it adds."""
import os
import sys

import gdb

library = os.path.realpath(gdb.current_objfile().filename)
folder = os.path.join(os.path.dirname(library), "sheaf", "gdb")
if folder not in sys.path:
    sys.path.append(folder)

# Compiled files would litter the installation.
wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
import sheaf_gdb  # noqa: E402
sys.dont_write_bytecode = wrote_bytecode

sheaf_gdb.install()
