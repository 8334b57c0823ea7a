import os
import platform
import shutil
import subprocess
import sys
import sysconfig

import pytest

from check_machine import obstacle
from maintenance.notebooks import ROOT

needs_make = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("make"), reason="needs make"
)


@pytest.mark.parametrize(
    ("system", "processor", "release", "python", "cause"),
    [
        ("Darwin", "arm64", "14.0", "3.14.0", ""),
        ("Darwin", "arm64", "13.7.1", "3.14.0", "macOS 14"),
        ("Darwin", "x86_64", "15.1", "3.9.6", "Intel Macs"),
        ("Windows", "AMD64", "win-amd64", "3.13.9", ""),
        ("Windows", "ARM64", "win-arm64", "3.13.9", "not Arm"),
        ("Linux", "aarch64", "2.28", "3.14.8", ""),
        ("Linux", "x86_64", "2.17", "3.14.8", "glibc 2.28"),
        ("Linux", "x86_64", "2.41", "3.15.0rc1", "needs 3.14"),
        ("Linux", "x86_64", "2.41", "3.12.1", "needs 3.14"),
    ],
)
def test_a_machine_with_no_wheels_is_told(monkeypatch, system, processor, release, python, cause):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: processor)
    monkeypatch.setattr(platform, "python_version", lambda: python)
    monkeypatch.setattr(platform, "mac_ver", lambda: (release,))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", release))
    monkeypatch.setattr(sysconfig, "get_platform", lambda: release)
    assert cause in obstacle() if cause else obstacle() == ""


@needs_make
def test_without_python3_venv_make_names_it_and_later_mends_what_was_left(tmp_path, monkeypatch):
    def make():
        command = ["make", ".venv/bin/pip", f"PYTHON='{sys.executable}'"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    for name in ("Makefile", "check_machine.py", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ensurepip'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    refused = make()
    assert refused.returncode and "sudo apt install python3." in refused.stderr
    monkeypatch.delenv("PYTHONPATH")
    assert make().returncode == 0 and (tmp_path / ".venv/bin/pip").exists()


@needs_make
def test_make_finds_the_courses_python_and_replaces_an_older_environment(tmp_path, monkeypatch):
    def planned():
        return subprocess.check_output(["make", "-n", "lab"], cwd=tmp_path, text=True)

    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".python-version").write_text("3.99\n")
    (tmp_path / "python3.99").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for name in ("PYTHON", "MAKEFLAGS"):  # from a make that is running this test
        monkeypatch.delenv(name, raising=False)
    for name in (".venv/bin/pip", ".venv/installed"):
        (tmp_path / name).touch()
    assert "install" not in planned()
    os.utime(tmp_path / ".venv/bin/pip", (0, 0))
    assert f"{tmp_path}/python3.99 -m venv --clear" in planned()
