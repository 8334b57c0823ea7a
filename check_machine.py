"""Say whether the course can be installed with this Python, before pip is left to find out.

It imports nothing of the course's, and runs on Pythons too old for it.
"""

import importlib.util
import platform
import re
import sys
import sysconfig

INSTEAD = "Use Colab instead: see docs/colab.md."


def is_before(version: str, *first: int) -> bool:
    return tuple(map(int, re.findall(r"\d+", version))) < first


def obstacle() -> str:
    """Return what stands in the way and what to do about it, or "" if nothing does."""
    system, processor, python = platform.system(), platform.machine(), platform.python_version()
    if system == "Darwin":
        if processor != "arm64":
            return (
                f"PyTorch and TensorFlow are no longer built for Intel Macs. {INSTEAD}\n"
                "If this Mac has an Apple chip, install a Python that is built for it."
            )
        if is_before(platform.mac_ver()[0], 14):
            return f"PyTorch needs macOS 14 or later. {INSTEAD}"
    elif system == "Windows":
        if sysconfig.get_platform() != "win-amd64":
            return f"On Windows, PyTorch needs a 64-bit Intel or AMD Python, not Arm. {INSTEAD}"
    elif processor not in ("x86_64", "aarch64") or is_before(platform.libc_ver()[1], 2, 28):
        return f"PyTorch needs a 64-bit Linux with glibc 2.28 or later. {INSTEAD}"
    if is_before(python, 3, 13) or not is_before(python, 3, 15):
        return (
            f"This is Python {python}, and the course needs 3.14 (or 3.13); TensorFlow has no "
            "build for a later one. Install Python 3.14 beside this one and try again, or let "
            "conda fetch it with environment.yml."
        )
    if not importlib.util.find_spec("ensurepip"):
        return (
            "This Python cannot make a virtual environment. On Debian or Ubuntu, run "
            f"`sudo apt install python{python.rpartition('.')[0]}-venv`, and then try again."
        )
    return ""


if __name__ == "__main__":
    message = obstacle()
    if message:
        sys.exit(message)
    print("The course can be installed here.")
