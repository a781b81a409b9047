"""Checks the form of a trace, and prints its events one to a line."""
import json
import sys

with open(sys.argv[1], encoding="utf-8") as file:
    trace = json.load(file)
process, *events = trace["traceEvents"]
print(f"version {trace['otherData']['sheaf_trace_version']} of {process['args']['name']}")

slices = [event for event in events if event["ph"] == "X"]
for event in events:
    details = event.get("args", {})
    if event["ph"] == "X":
        assert event["dur"] >= 0
        name = event["name"].removeprefix(event["cat"] + " ")
        print(details["command"], event["cat"], name, *(["held"] if "held" in details else []),
              f"bytes={details.get('bytes')}")
        continue
    # Viewers drop an arrow whose end lies in no slice.
    assert any(each["tid"] == event["tid"] and 0 <= event["ts"] - each["ts"] <= each["dur"]
               for each in slices), event
    if event["ph"] == "f":
        print(details["command"], "after", details["after"])
