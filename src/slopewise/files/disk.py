"""Reading and writing whole files, safely."""

import errno
import os
import shutil
import stat
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from slopewise.errors import Problem

MOST_BYTES = 500_000_000
_STALE_AFTER = 20
"""A draft counts as abandoned after this many seconds without a write."""
Stamp = tuple[int, int]
"""A file's time of last change in nanoseconds, and its size in bytes."""


class NotSaved(Problem):
    """Raised when a file cannot be written. `cause` is a phrase such as "the disk is full"."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{shown(path.name)} was not saved: {cause}.")
        self.cause = cause


def stamp(path: Path) -> Stamp | None:
    """Return a value that changes when the file does, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def read(path: Path) -> bytes:
    """Return the whole of a file, or raise a Problem if it is unreadable or too large."""
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            data = b"" if size > MOST_BYTES else file.read(size or MOST_BYTES + 1)
    except OSError as error:
        raise Problem(f"The file cannot be read: {cause_of(error)}.") from None
    if max(size, len(data)) > MOST_BYTES:
        raise Problem(f"The file is too large: Slopewise reads up to {MOST_BYTES // 10**6} MB.")
    return data


def write(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace the file with all of `chunks`, or else leave it as it was and raise NotSaved."""
    target = Path(os.path.realpath(path))
    # With a leading dot, the file would stay hidden on some drives after it is renamed.
    own = f"~slopewise-{zlib.crc32(os.fsencode(target.name)):08x}"
    draft = target.with_name(f"{own}{os.urandom(4).hex()}.part")
    clear_drafts(target.parent, own)
    try:
        mode = target.stat().st_mode if target.exists() else None
        if mode is not None and not stat.S_ISREG(mode):
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        if mode is not None and not (mode & 0o222 and os.access(target, os.W_OK)):
            raise OSError(errno.EACCES, "the file is read-only")
        try:
            with draft.open("xb") as file:
                if mode is not None:
                    shutil.copymode(target, draft)
                file.writelines(chunks)
                if file.tell() > MOST_BYTES:
                    raise OSError(errno.EFBIG, "it would be too large to open again")
                file.flush()
                os.fsync(file.fileno())
            _swap_in(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NotSaved(path, cause_of(error)) from None
    except MemoryError:
        raise NotSaved(path, "there is not enough memory") from None


def _swap_in(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except PermissionError:  # its folder can be written to, and it is not read-only
        cause = "another program, such as Excel or a PDF viewer, has it open. Close it there"
        raise OSError(errno.EBUSY, cause) from None


def clear_drafts(folder: Path, at_once: str | None = None) -> None:
    """Delete half-written files that are stale, or whose names start with `at_once`."""
    with suppress(OSError):
        for draft in folder.glob("~slopewise-????????????????.part"):
            is_stale = time.time() - draft.stat().st_mtime > _STALE_AFTER
            if is_stale or (at_once and draft.name.startswith(at_once)):
                draft.unlink()


def identity(path: Path) -> object:
    """Return a value that is equal for two paths if writing one would replace the other.

    The file need not exist yet.
    """
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:  # which some network drives do not give
            return status.st_dev, status.st_ino
    return os.path.realpath(path).casefold()


def cause_of(error: OSError) -> str:
    """Return the cause of an error as a phrase in lower case, such as "the disk is full"."""
    causes = {errno.ENOSPC: "the disk is full", errno.ENOENT: "there is no such file or folder"}
    cause = causes.get(error.errno or 0, error.strerror or str(error))
    return cause[:1].lower() + cause[1:]


def shown(name: str) -> str:
    """Return a file's name as text that can be stored, even if its bytes are not UTF-8."""
    return os.fsencode(name).decode(errors="replace") if not name.isprintable() else name
