"""python-paillier as a peer. Numbers go in and out in hexadecimal.

Usage: peer.py keygen BITS | encrypt N M | decrypt P Q C | time P Q
"""

import secrets
import sys
import time
from collections.abc import Callable

from phe import paillier, util  # type: ignore[import-untyped]


def least_microseconds(operation: Callable[[int], int], inputs: list[int]) -> int:
    """The CPU time per input, in the fastest of nine batches."""
    times = []
    for _ in range(9):
        start = time.thread_time_ns()
        for value in inputs:
            operation(value)
        times.append(time.thread_time_ns() - start)
    return min(times) // len(inputs) // 1000


def run(command: str, numbers: list[int]) -> list[int]:
    """The answer to one command."""
    if command == "keygen":
        _, private = paillier.generate_paillier_keypair(n_length=numbers[0])
        return [private.p, private.q]
    if command == "encrypt":
        return [paillier.PaillierPublicKey(numbers[0]).raw_encrypt(numbers[1])]
    public = paillier.PaillierPublicKey(numbers[0] * numbers[1])
    private = paillier.PaillierPrivateKey(public, numbers[0], numbers[1])
    if command == "decrypt":
        return [private.raw_decrypt(numbers[2])]
    plaintexts = [secrets.randbelow(public.n // 3) for _ in range(11)]
    ciphertexts = [public.raw_encrypt(m) for m in plaintexts]
    return [
        least_microseconds(public.raw_encrypt, plaintexts),
        least_microseconds(private.raw_decrypt, ciphertexts),
    ]


if __name__ == "__main__":
    if not util.HAVE_GMP:
        sys.exit("gmpy2 is missing; install requirements.txt")
    answer = run(sys.argv[1], [int(number, 16) for number in sys.argv[2:]])
    print(*(f"{number:x}" for number in answer))
