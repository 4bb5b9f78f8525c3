"""MATLAB and HDF5 files.

Their readers are C code that a damaged file can crash or hang, so this module runs itself as a
program of its own: the file goes in, and its arrays come out as an .npz. It imports nothing from
the core, so that it starts quickly.
"""

import io
import subprocess
import sys
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

SECONDS = 60
TOO_LARGE = 3  # The exit status.


def to_npz(data: bytes, most_bytes: int) -> bytes | None:
    """The file's arrays, or None if they would take more than `most_bytes`."""
    done = subprocess.run(
        [sys.executable, "-P", __file__, str(most_bytes)],
        input=data,
        capture_output=True,
        timeout=SECONDS,
    )
    if done.returncode not in (0, TOO_LARGE):
        raise ValueError("not valid MATLAB or HDF5")
    return None if done.returncode else done.stdout


def _hdf5(data: bytes, most_bytes: int) -> Iterator[tuple[str, Any]]:
    import h5py

    with h5py.File(io.BytesIO(data)) as file:
        items: dict[str, Any] = {}
        file.visititems(items.__setitem__)  # This follows no link to another file.
        # External and virtual data sets would read other files of this machine.
        sets = {
            name: item
            for name, item in items.items()
            if isinstance(item, h5py.Dataset)
            and not (item.external or item.is_virtual or name.startswith("#"))
        }
        if sum(item.nbytes for item in sets.values()) > most_bytes:
            sys.exit(TOO_LARGE)
        for name, item in sets.items():
            values = (
                np.array(item.asstr()[()], str)
                if h5py.check_string_dtype(item.dtype)
                else np.asarray(item[()])
            )
            yield name, values.T if data.startswith(b"MATLAB") else values  # It stores columns.


def _unpacked_size(data: bytes, most_bytes: int) -> int:
    """MATLAB compresses each variable, and SciPy would inflate it whatever its size."""
    order: Any = "little" if data[126:128] == b"IM" else "big"
    at, total = 128, 0
    while at + 8 <= len(data) and total <= most_bytes:
        kind, size = (
            int.from_bytes(data[at : at + 4], order),
            int.from_bytes(data[at + 4 : at + 8], order),
        )
        if kind == 15:  # Compressed. Its own tag comes first, and gives its full size.
            total += int.from_bytes(
                zlib.decompressobj().decompress(data[at + 8 : at + 2000], 8)[4:], order
            )
        at += 8 + size
    return total


def _matlab(data: bytes, most_bytes: int) -> Iterator[tuple[str, Any]]:
    from scipy.io import loadmat

    def leaves(prefix: str, tree: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in tree.items():
            if isinstance(value, dict):
                yield from leaves(f"{prefix}{name}/", value)
            elif isinstance(value, np.ndarray):
                is_words = value.dtype == object and all(
                    isinstance(cell, str) for cell in value.flat
                )
                yield prefix + name, value.astype(str) if is_words else value

    if _unpacked_size(data, most_bytes) > most_bytes:
        sys.exit(TOO_LARGE)
    return leaves("", loadmat(io.BytesIO(data), simplify_cells=True))


def _main() -> None:
    data, out = sys.stdin.buffer.read(), io.BytesIO()
    reader = _hdf5 if b"\x89HDF" in (data[:4], data[512:516]) else _matlab
    arrays: dict[str, Any] = {
        f"_/{name}": values
        for name, values in reader(data, int(sys.argv[1]))
        if values.dtype.kind in "biufUS"
    }
    np.savez(out, **arrays)
    sys.stdout.buffer.write(out.getbuffer())


if __name__ == "__main__":
    _main()
