"""Reads series.rows and statistics.rows, whose layout is in docs/files.md."""

from pathlib import Path
from typing import Any

import numpy as np

from ._files import CHECKSUM_BLOCK, hashes

ENTRY = np.dtype([("name", "S248"), ("size", "<i8")])


def read_journal(path: Path) -> dict[str, Any]:
    """Each quantity's values, as rows. Empty if there is no file, or it does not list them all.

    Each row ends in its checksum. The last may be torn, by a kill or as it is being written."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return {}
    count = int.from_bytes(content[:8], "little")
    start = 8 + count * ENTRY.itemsize
    if not count or start > len(content):
        return {}
    entries = np.frombuffer(content, ENTRY, count, 8)
    if entries["size"].min() < 1:
        return {}
    width = sum(entries["size"].tolist()) + 1
    rows = (len(content) - start) // (8 * width)
    words = np.frombuffer(content, "<u8", rows * width, start).reshape(rows, width)
    blocks = np.array_split(words, 1 + min(words.size // CHECKSUM_BLOCK, rows))
    is_whole = np.concatenate([hashes(b[:, :-1]).sum(axis=1) == b[:, -1] for b in blocks])
    if not is_whole[: is_whole.sum()].all():
        raise OSError(f"{path} is damaged: row {is_whole.argmin() + 1} does not match its checksum")
    values = np.split(words[: is_whole.sum(), :-1].view("<f8"), np.cumsum(entries["size"])[:-1], 1)
    return dict(zip((name.decode() for name in entries["name"]), values, strict=True))
