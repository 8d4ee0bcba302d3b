"""Answers one JSON request a line, until standard input ends."""

import json
import os
import signal
import sys
import traceback


def main() -> None:
    # Libraries print to standard output, so replies go to a copy of it and the rest to standard error.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Ctrl-C reaches the whole process group, and the parent decides what it means.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    from .regression import regress
    from .trainer import Trainer

    trainer: Trainer | None = None
    for line in sys.stdin:
        request = json.loads(line)
        verb = request.pop("verb")
        try:
            if verb == "load":
                trainer = Trainer(**request)
                result = trainer.describe()
            elif verb == "regress":
                result = regress(**request)
            elif trainer is None:
                raise ValueError("no model is loaded. Send `load` first.")
            else:
                result = getattr(trainer, verb)(**request)
            reply = json.dumps({"result": result}, allow_nan=False)
        except Exception as error:
            traceback.print_exc()
            reply = json.dumps({"error": str(error) or type(error).__name__})
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
