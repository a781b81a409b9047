"""judge_mpi.py SOURCE LOG: the reports must be at just the lines whose comments expect them."""
import re
import sys
from pathlib import Path

source, log = (Path(name).read_text("utf-8") for name in sys.argv[1:])
expected = {(number, word) for number, line in enumerate(source.splitlines(), 1)
            if (comment := re.search(r"; // ((?:reads|writes|overruns| )+)$", line))
            for word in comment[1].split()}
found = set()
for error in re.findall(r".*: error: .*", log):
    parts = re.fullmatch(r".*:(\d+):\d+: error: rank [01]: .*? (reads|writes) .*\[(.*)\]", error)
    if not parts or parts[3] not in ("host-race", "out-of-bounds"):
        sys.exit(f"unexpected: {error}")
    found.add((int(parts[1]), parts[2] if parts[3] == "host-race" else "overruns"))
if found != expected or not expected:
    sys.exit(f"missed: {sorted(expected - found)}, false: {sorted(found - expected)}")
