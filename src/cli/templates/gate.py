"""Lists findings for the files on standard input. chock runs it on the baseline too, and keeps only the new ones."""

import json
import sys

findings = [
    {"key": line.strip(), "path": path, "line": number, "message": "a breakpoint"}
    for path, text in json.load(sys.stdin)["writes"].items()
    for number, line in enumerate(text.splitlines(), 1)
    if line.strip().startswith("breakpoint()")
]
print(json.dumps({"findings": findings}))
sys.exit(1 if findings else 0)
