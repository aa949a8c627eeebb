#!/usr/bin/env python3
"""Usage: reach.py FILE.gcno...

Lists the functions and lines of those objects that did not run. Exits with 1 if there is such a function.
"""

import json
import subprocess
import sys
from collections import Counter


def read_counts(objects: list[str]) -> tuple[Counter[tuple[str, str]], Counter[tuple[str, int]]]:
    """How often each function and each line of src/ ran, summed over the objects that include it."""
    functions: Counter[tuple[str, str]] = Counter()
    lines: Counter[tuple[str, int]] = Counter()
    reports = subprocess.run(["gcov", "--json-format", "--stdout", *objects], check=True, stdout=subprocess.PIPE)
    for report in reports.stdout.splitlines():
        for source in json.loads(report)["files"]:
            if not source["file"].startswith("src/"):
                continue
            for function in source["functions"]:
                functions[source["file"], function["name"]] += function["execution_count"]
            for line in source["lines"]:
                lines[source["file"], line["line_number"]] += line["count"]
    return functions, lines


def main() -> int:
    functions, lines = read_counts(sys.argv[1:])
    missed_lines = sorted(key for key, count in lines.items() if not count)
    missed_functions = sorted(key for key, count in functions.items() if not count)
    for file, number in missed_lines:
        print(f"{file}:{number}: not run")
    for file, name in missed_functions:
        print(f"{file}: {name} was not reached")
    print(f"the random scenes reach {len(functions) - len(missed_functions)} of {len(functions)} functions of the tuned path,"
          f" and {len(lines) - len(missed_lines)} of {len(lines)} lines")
    return 1 if missed_functions or not functions else 0


if __name__ == "__main__":
    sys.exit(main())
