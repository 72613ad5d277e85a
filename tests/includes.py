#!/usr/bin/env python3
"""Checks that a folder of libfilter includes only those above it in the table of its README."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent / "libfilter"


def faults() -> Iterator[str]:
    order = re.findall(r"^\| `(\w+)/` \|", (LIBRARY / "README.md").read_text(), re.MULTILINE)
    folders = {path.name for path in LIBRARY.iterdir() if path.is_dir()}
    for name in sorted(folders.symmetric_difference(order)):
        yield f"libfilter/README.md: {name}/ must be both a folder and in the table"
    for path in sorted(LIBRARY.rglob("*.[ch]pp")):
        own = path.relative_to(LIBRARY).parts[0]
        allowed = order[:order.index(own) + 1] if own in order else order
        for number, line in enumerate(path.read_text().splitlines(), 1):
            match = re.match(r'\s*#\s*include\s*(?:"|<(?=libfilter/|tools/|tests/))([^">]*)', line)
            if not match or match[1] == "libfilter/version.hpp":
                continue
            # A relative path could lead anywhere, so each must start at the top.
            top, folder, *rest = f"{match[1]}/".split("/")
            if top != "libfilter" or folder not in allowed or ".." in rest:
                yield f"{path.relative_to(LIBRARY.parent)}:{number}: may not include {match[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
