"""The program that runs a submission's cells: a JSON request in, a JSON reply out, one a line.

It is handed to Python as text, since the sandbox hides this package. A bare IPython shell starts
faster than a Jupyter kernel, needs no sockets, and has only text for output, so nothing that a
student's code displays can reach the instructor's browser as HTML.
"""

import contextlib
import gc
import io
import json
import os
import re
import sys
import traceback

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

KEPT_CHARACTERS = 4000
# What may well have worked on the student's machine, with its GPU.
OTHER_MACHINE = re.compile(r"\b(cuda|nvidia|mps|gpu)\b", re.IGNORECASE)


class Tail(io.TextIOBase):
    """A stream that keeps only the end of what is written to it."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-KEPT_CHARACTERS:]
        return len(text)


class Shell(InteractiveShell):
    def enable_gui(self, gui: object = None) -> None:
        """Let `%matplotlib inline` succeed."""

    def showtraceback(self, *args: object, **kwargs: object) -> None:
        """Errors go into the reply instead."""


def limit_resources(memory: int, disk: int) -> None:
    if sys.platform == "linux":
        import resource

        # The grader watches the memory in use. This only stops a burst between two of its looks,
        # and leaves room for what the frameworks reserve but never touch.
        resource.setrlimit(resource.RLIMIT_DATA, (memory + 2**31, memory + 2**31))
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def failing_line(error: BaseException) -> str:
    """Stand in for the message of a bare `assert`."""
    return traceback.extract_tb(error.__traceback__)[-1].line or ""


def main() -> None:
    limit_resources(memory=int(sys.argv[1]), disk=int(sys.argv[2]))
    # Most of a run is imports, and a fifth of their time goes on looking for garbage.
    gc.set_threshold(700, 10, 1000)
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for descriptor in (0, 1):  # so that input() and subprocesses cannot disturb the conversation
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    sys.stdout = output = Tail()
    sys.stderr = Tail()  # warnings and progress bars are not feedback
    print("{}", file=replies, flush=True)  # ready

    saved: dict[str, dict] = {}
    for line in requests:
        request = json.loads(line)
        output.text = ""
        shell.user_ns.update(saved.get(request["restore"], {}))
        result = shell.run_cell(request["source"], store_history=True)
        if request["save"]:
            saved[request["save"]] = dict(shell.user_ns)
        error, outside = None, False
        if not result.success:
            cause = result.error_before_exec or result.error_in_exec
            error = type(cause).__name__
            with contextlib.suppress(Exception):
                error += f": {str(cause) or failing_line(cause)}"[:KEPT_CHARACTERS]
            lacks = isinstance(cause, ImportError | OSError | EOFError)
            outside = lacks or bool(OTHER_MACHINE.search(error))
        reply = {"output": output.text, "error": error, "outside": outside}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
