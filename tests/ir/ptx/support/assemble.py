"""assemble.py IMAGE: gives each module of a PTX image to ptxas."""
import subprocess
import sys
from pathlib import Path

header, modules = Path(sys.argv[1]).read_bytes().split(b"\n", 1)
length = int(header.split()[5])
for name, text in (("narrow", modules[:length]), ("wide", modules[length:])):
    if text:
        path = Path(f"{sys.argv[1]}.{name}.ptx")
        path.write_bytes(text)
        subprocess.run(["ptxas", "--warning-as-error", "-arch=sm_90", "-o", "/dev/null", path],
                       check=True)
