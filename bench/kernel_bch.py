"""Prints the microseconds that the Linux kernel's BCH takes to find t errors. Arguments: m and t.

The time of a call that does no decoding is taken off, so that Python is not counted.
"""

import random
import sys
import time
from collections.abc import Callable

import bchlib  # type: ignore[import-not-found, unused-ignore]

m, t = map(int, sys.argv[1:])
code = bchlib.BCH(t, m=m)
size = (code.n - code.ecc_bits) // 8
rng = random.Random(0)


def damaged() -> tuple[bytearray, bytearray]:
    data = rng.randbytes(size)
    word = bytearray(data + code.encode(data))
    for i in rng.sample(range(8 * size + code.ecc_bits), t):
        word[i // 8] ^= 0x80 >> i % 8
    return word[:size], word[size:]


def least_time(call: Callable[[bytearray, bytearray], object]) -> float:
    times = []
    for _ in range(100):
        start = time.perf_counter()
        for data, parity in words:
            call(data, parity)
        times.append(time.perf_counter() - start)
    return min(times) / len(words) * 1e6


words = [damaged() for _ in range(64)]
assert all(code.decode(data, parity) == t for data, parity in words)
print(least_time(code.decode) - least_time(lambda _data, _parity: None))
