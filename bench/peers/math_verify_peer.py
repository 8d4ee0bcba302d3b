"""Grades solutions with math-verify: a JSON line {answer, text} in, a line {correct, extracted} out."""

import json
import logging
import sys

from math_verify import parse, verify


def main() -> None:
    # Each time-out would print the whole solution.
    logging.disable(logging.WARNING)
    for line in sys.stdin:
        row = json.loads(line)
        # math-verify reads LaTeX only inside delimiters.
        answer = row["answer"] if row["answer"].startswith("$") else f"${row['answer']}$"
        found = parse(row["text"])
        verdict = {"correct": verify(parse(answer), found), "extracted": str(found[-1]) if found else None}
        print(json.dumps(verdict), flush=True)


if __name__ == "__main__":
    main()
