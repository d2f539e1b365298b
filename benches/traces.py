"""Generates the benchmarks' traces, once, without using cachelab."""

import gzip
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import zstandard
from numpy.typing import NDArray

from harness import WORK

START = 1_700_000_000
PER_SECOND = 10_000
PIECE = 500_000
RECORD = np.dtype([("time", "<u4"), ("key", "<u8"), ("size", "<u4"), ("next", "<i8")])


@dataclass(frozen=True)
class Zipf:
    skew: float
    keys: int
    requests: int

    def __str__(self) -> str:
        return f"Zipf {self.skew}, {self.keys:,} keys"

    def pieces(self) -> Iterator[tuple[int, NDArray[np.uint64]]]:
        """Random 64-bit keys, each piece with the number of its first request."""
        rng = np.random.default_rng(1)
        names = rng.integers(0, 2**64, self.keys, dtype=np.uint64)
        cumulative = np.cumsum(np.arange(1, self.keys + 1, dtype=np.float64) ** -self.skew)
        for first in range(0, self.requests, PIECE):
            draws = rng.random(min(PIECE, self.requests - first)) * cumulative[-1]
            yield first, names[np.searchsorted(cumulative, draws)]


def monitor_line(number: int, key: int) -> str:
    stamp = f"{START + number / PER_SECOND:.6f} [0 10.0.3.{number % 7}:{50000 + number % 23}]"
    if number % 10 == 0:
        return f'{stamp} "SET" "user:{key}" "{{\\"plan\\":\\"pro\\",\\"seats\\":12}}" "EX" "300"\n'
    return f'{stamp} "GET" "user:{key}"\n'


def access_line(number: int, key: int) -> str:
    stamp = time.strftime("%d/%b/%Y:%H:%M:%S +0000", time.gmtime(START + number // PER_SECOND))
    request = f"{'POST' if number % 50 == 0 else 'GET'} /products/{key}?lang=en HTTP/1.1"
    client = '"https://shop.example/" "Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0"'
    return f'10.0.3.{number % 251} - - [{stamp}] "{request}" 200 {500 + key % 9000} {client}\n'


LINES: dict[str, Callable[[int, int], str]] = {
    "csv": lambda number, key: f"{number // PER_SECOND},{key},{100 + key % 900}\n",
    "txt": lambda _, key: f"{key}\n",
    "monitor": monitor_line,
    "log": access_line,
}


def contents(shape: Zipf, extension: str) -> Iterator[bytes]:
    if extension == "csv":
        yield b"time,id,size\n"
    for first, keys in shape.pieces():
        if extension == "bin":
            records = np.zeros(len(keys), RECORD)
            records["time"] = np.arange(first, first + len(keys)) // PER_SECOND
            records["key"], records["size"], records["next"] = keys, 100 + keys % 900, -1
            yield records.tobytes()
        else:
            numbers = range(first, first + len(keys))
            yield "".join(map(LINES[extension], numbers, keys.tolist())).encode()


def trace(shape: Zipf, extension: str) -> Path:
    """`extension` is `bin` or a key of LINES, perhaps followed by `.gz` or `.zst`."""
    path = WORK / f"zipf-{shape.skew}-{shape.keys}-{shape.requests}.{extension}"
    if not path.exists():
        plain, _, compression = extension.partition(".")
        partial = WORK / "partial"
        with partial.open("wb") as file:
            for piece in contents(shape, plain):
                if compression == "gz":
                    file.write(gzip.compress(piece, 3))
                else:
                    file.write(zstandard.compress(piece) if compression else piece)
        partial.rename(path)
    return path
