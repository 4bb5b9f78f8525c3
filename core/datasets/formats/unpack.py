"""Opens a file by what it holds, whatever it is called."""

import bz2
import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from bs4.dammit import UnicodeDammit

from ...errors import InputError
from .. import limits
from . import delimited, excel, idx, libsvm, npy, parquet, pictures, scientific
from .content import Found

PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")
SIDE_FILES = ("readme", "license", "licence", "sample_submission", "thumbs.db", "desktop.ini", ".")


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Whatever goes wrong inside becomes an InputError that names this file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:  # Each library has errors of its own for a damaged file.
        reason = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        raise InputError(f"{name}: It is damaged ({reason}). Save or download it again.") from error


def members(data: bytes) -> dict[str, bytes]:
    """A zip's files. No more is inflated than its directory declares."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        limits.require_unpacked(sum(entry.file_size for entry in entries))
        if len(entries) > limits.MOST_ARCHIVED_FILES:
            raise InputError(
                f"It holds {len(entries):,} files, and the limit is {limits.MOST_ARCHIVED_FILES:,}."
                " Bring fewer."
            )
        if any(
            entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            for entry in entries
        ):
            raise InputError("It uses an unusual compression. Zip it again with the standard one.")
        return {
            entry.filename.replace("\\", "/"): archive.open(entry).read(entry.file_size + 1)
            for entry in entries
        }


def _inflate(data: bytes) -> bytes:
    opener = gzip.open if data.startswith(b"\x1f\x8b") else bz2.open
    size = 0
    with opener(io.BytesIO(data)) as file:  # Measured first, so that a bomb takes no memory.
        while piece := file.read(1 << 22):
            limits.require_unpacked(size := size + len(piece))
        file.seek(0)
        return file.read()


def _archive(data: bytes) -> Found:
    files = members(data)
    if "xl/workbook.xml" in files:
        return excel.read(data)
    files = {
        name: content
        for name, content in files.items()
        if not PurePosixPath(name).name.lower().startswith(SIDE_FILES)
    }
    images = {
        name: content for name, content in files.items() if name.lower().endswith(pictures.SUFFIXES)
    }
    if len(images) > 1:
        return pictures.read(images)
    found: Found = {}
    for name, content in files.items():
        with blaming(name):
            found |= {
                f"{name}/{part}".strip("/"): value for part, value in _single(content).items()
            }
    return found


def _single(data: bytes) -> Found:
    if data.startswith((b"PK\3\4", b"\x1f\x8b", b"BZh")):
        raise InputError("It is an archive inside an archive. Unpack the outer one first.")
    if data.startswith(b"\x93NUMPY"):
        return {"": npy.read(data)}
    if idx.is_idx(data):
        return {"": idx.read(data)}
    if data.startswith(b"PAR1"):
        return parquet.read(data)
    if data.startswith((b"MATLAB", b"\x89HDF")):
        arrays = scientific.to_npz(data, limits.MOST_UNPACKED_BYTES)
        limits.require_unpacked(len(arrays) if arrays else limits.MOST_UNPACKED_BYTES + 1)
        return {name[2:-4]: npy.read(content) for name, content in members(arrays or b"").items()}
    if data.startswith(PICTURE_STARTS) or (data.startswith(b"BM") and b"\0" in data[:20]):
        return {"": pictures.sheet(data)}
    if data.startswith(b"\x80"):
        raise InputError(
            "It is a pickle, which is never opened because it can run code. Save it as NPZ or CSV."
        )
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("It is an old Excel workbook. Save it as .xlsx or CSV.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(
            "Its format is not one that can be read. Save it as CSV, NPZ or another listed format."
        )
    lines = delimited.numbered_lines(text)
    del text
    return {"": libsvm.read(lines) if libsvm.is_libsvm(lines) else delimited.read(lines)}


def unpack(name: str, data: bytes) -> Found:
    """Everything in the file, each part named after the file and its place there."""
    with blaming(name):
        if data.startswith((b"\x1f\x8b", b"BZh")):
            data = _inflate(data)
        found = (
            _archive(data)
            if data.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(data))
            else _single(data)
        )
        if not found:
            raise InputError("It holds no images. Check that this is the right file.")
    stem = name.removesuffix(".gz").removesuffix(".bz2")
    return {f"{stem}/{part}".strip("/"): content for part, content in found.items()}
