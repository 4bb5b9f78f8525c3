"""Keeps the server from holding on to the memory of finished work."""

import ctypes
import gc
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def prepare() -> None:
    gc.freeze()  # The imported libraries stay, so later collections need not visit them.
    if _libc:  # glibc would give each thread a heap of its own, and seldom shrink one.
        _libc.mallopt(M_ARENA_MAX, 1)
        # Large arrays stay out of that heap, where one small survivor would pin them all.
        _libc.mallopt(M_MMAP_THRESHOLD, 4 * 2**20)
        _libc.mallopt(M_TRIM_THRESHOLD, 16 * 2**20)


def give_back() -> None:
    gc.collect()  # A finished page run is a reference cycle, which may hold a whole data set.
    if _libc:
        _libc.malloc_trim(0)
