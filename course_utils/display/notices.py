"""Messages that must be seen, in a notebook or a terminal."""

import html
import sys
from typing import Any

from course_utils.errors import Stopped


def in_notebook() -> bool:
    """Return True inside a Jupyter kernel."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def notice(message: str) -> None:
    """Show `message` as plain text in a coloured box, or on stderr outside a notebook.

    The lessons' loaders use it whenever they do something that you might not expect.
    """
    if not in_notebook():
        print(f"NOTICE: {message}", file=sys.stderr)
        return
    from IPython.display import display

    box = (
        '<pre style="white-space: pre-wrap; padding: 0.8em; color: #222; background: #fff3cd; '
        f'border-left: 6px solid #e69f00">{html.escape(message)}</pre>'
    )
    display({"text/html": box, "text/plain": message}, raw=True)


def stop_calmly() -> None:
    """Make a notebook's stop button say how to go on, in place of a traceback."""

    def show(shell: Any, _kind: type, error: BaseException, *_: Any, **__: Any) -> None:
        if not isinstance(error, Stopped):
            error = Stopped("Stopped. Run this cell again before you go on.")
        shell.showtraceback((Stopped, error, None))

    if in_notebook():
        from IPython import get_ipython

        get_ipython().set_custom_exc((KeyboardInterrupt,), show)
