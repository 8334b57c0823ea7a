"""Getting a published file: from the data folder, by download, or else through a stand-in."""

import hashlib
import importlib.util
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from course_utils.display.notices import notice
from course_utils.errors import InputError
from course_utils.files import atomic_path, can_write_in, clear_partial_files
from course_utils.settings import cache_dir, data_dir, is_quick

ATTEMPTS = 3
PAUSE_SECONDS = 0.5
TIMEOUT_SECONDS = (10.0, 30.0)  # to connect; between two packets


class Source(NamedTuple):
    """One published file, and its name in the data folder."""

    filename: str
    url: str
    megabytes: int
    checksum: str  # "sha256:<digest>", or "git:<blob id>" for a file in a git repository

    def matches(self, file: Path) -> bool:
        """Say whether `file` holds exactly the publisher's bytes."""
        kind, expected = self.checksum.split(":")
        data = file.read_bytes()
        digest = hashlib.sha1(b"blob %d\0" % len(data)) if kind == "git" else hashlib.sha256()
        digest.update(data)
        return digest.hexdigest() == expected


class Unreachable(InputError):
    """Data is not on disk and cannot be fetched, so a stand-in may be used."""


def read_source[T](source: Source, read: Callable[[Path], T]) -> T:
    """Return `read(file)` for a published file, downloading it first if need be.

    A file that is already there need not match the publisher's checksum: a repacked archive is
    as good. So `read` must prove its contents whole, and raise `InputError` if they are not.
    """
    folders = download_folders()
    copies = (folder / source.filename for folder in folders)
    file = next(filter(Path.exists, copies), None) or _download(source, folders)
    try:
        if _is_web_page(file):
            raise InputError("It is a web page, such as a sign-in or error page.")
        return read(file)
    except (InputError, OSError) as error:
        raise InputError(
            f"{file} cannot be used. {error}\nDelete the file and run again to download it, or "
            f"replace it with a whole copy from {source.url}"
        ) from None


def real_or_stand_in[T](real: Callable[[], T], stand_in: Callable[[], Any]) -> T:
    """Return `real()` in full mode; `stand_in()` in quick mode or, with a notice, when offline."""
    if is_quick():
        return stand_in()
    try:
        return real()
    except Unreachable as absent:
        with suppress(Unreachable):
            data = stand_in()
            notice(f"{absent}\n\nGoing on with a {data.name}.\nThe lesson's figures will differ.")
            return data
        raise


def package_data(package: str) -> Path:
    """Return the data folder of a package from the test extra, without running its code."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise Unreachable(
            f"Quick mode takes its data from the package {package}, which is not installed. "
            'Run pip install -e ".[test]" in the course folder, or unset COURSE_MODE.'
        )
    return Path(spec.origin).parent / "data"


def _download(source: Source, folders: tuple[Path, ...]) -> Path:
    """Download to a private name, so that no kernel ever sees an unchecked or partial file."""
    target = first_writable(folders) / source.filename
    try:
        clear_partial_files(target.parent)
        with atomic_path(target) as partial:
            _transfer_with_retries(source, partial)
    except OSError as error:
        # Windows cannot replace a file that another kernel has just fetched and is reading.
        if not target.exists():
            raise InputError(f"{target} cannot be written: {error.strerror or error}.") from None
    return target


def download_folders() -> tuple[Path, ...]:
    """Return where downloads are kept; the second serves when the first is read-only."""
    return data_dir(), cache_dir() / "downloads"


def first_writable(folders: tuple[Path, ...]) -> Path:
    for folder in folders:
        if can_write_in(folder):
            return folder
    raise InputError(
        f"Nothing can be downloaded, because neither {data_dir()} nor {cache_dir()} can be "
        "written. Set COURSE_CACHE_DIR to a folder of your own."
    )


def _transfer_with_retries(source: Source, partial: Path) -> None:
    import requests
    from tqdm import tqdm

    damage = reason = None
    for attempt in range(ATTEMPTS):
        time.sleep(attempt * PAUSE_SECONDS)
        size = source.megabytes * 10**6
        bar = tqdm(desc=source.filename, total=size, unit="B", unit_scale=True, leave=False)
        try:
            with bar, requests.get(source.url, stream=True, timeout=TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                damage = "the transfer was cut short"  # until it is seen to end
                with partial.open("wb") as stream:
                    for chunk in response.iter_content(2**16):
                        bar.update(stream.write(chunk))
        except requests.HTTPError as error:
            reason = str(error).partition(" for url")[0]
        except requests.Timeout:
            reason = "no answer in time"
        except requests.exceptions.SSLError:
            reason = (
                "the server's certificate is not trusted, or no secure connection could be made. "
                "On a network that inspects traffic, set REQUESTS_CA_BUNDLE to its certificate"
            )
        except requests.RequestException:
            reason = "no connection"
        else:
            if source.matches(partial):
                return
            damage = "its checksum is not the publisher's"
            if _is_web_page(partial):
                damage += ": a web page came instead, as when a network wants you to sign in"

    remedy = (
        f"Run again when you are online, or fetch it ({source.megabytes} MB) from\n"
        f"  {source.url}\nand save it as\n  {data_dir() / source.filename}"
    )
    if damage:
        raise InputError(f"The download of {source.filename} was discarded: {damage}.\n{remedy}")
    raise Unreachable(f"{source.filename} is absent and cannot be downloaded: {reason}.\n{remedy}")


def _is_web_page(file: Path) -> bool:
    with file.open("rb") as stream:
        start = stream.read(256).lower()
    return b"<!doctype html" in start or b"<html" in start
