"""`numpy.random.default_rng(seed).permutation`, which gives a seeded shuffle or split its order."""

import itertools
from collections.abc import Callable, Iterator

from batchlens import bridge

_WORD, _LONG, _STATE = 2**32 - 1, 2**64 - 1, 2**128 - 1
_PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645
_POOL_WORDS = 4


def _hasher(constant: int, multiplier: int) -> Callable[[int], int]:
    def hashed(value: int) -> int:
        nonlocal constant
        value ^= constant
        constant = constant * multiplier & _WORD
        value = value * constant & _WORD
        return value ^ value >> 16

    return hashed


def _seed_sequence(seed: int) -> list[int]:
    """Four 64-bit words, for a seed of up to 128 bits."""
    mix_in, draw_out = _hasher(0x43B0D7E5, 0x931E8875), _hasher(0x8B51F9DD, 0x58F38DED)
    pool = [mix_in(seed >> 32 * position & _WORD) for position in range(_POOL_WORDS)]
    for source, target in itertools.permutations(range(_POOL_WORDS), 2):
        mixed = (0xCA01F9DD * pool[target] - 0x4973F715 * mix_in(pool[source])) & _WORD
        pool[target] = mixed ^ mixed >> 16
    words = [draw_out(word) for word in pool * 2]
    return [low | high << 32 for low, high in zip(words[::2], words[1::2], strict=True)]


def _pcg64_words(seed: int) -> Iterator[int]:
    start_high, start_low, stream_high, stream_low = _seed_sequence(seed)
    increment = (stream_high << 64 | stream_low) << 1 | 1
    state = (increment + (start_high << 64 | start_low)) * _PCG_MULTIPLIER + increment
    while True:
        state = (state * _PCG_MULTIPLIER + increment) & _STATE
        folded, turn = (state >> 64 ^ state) & _LONG, state >> 122
        output = (folded >> turn | folded << 64 - turn) & _LONG
        yield output & _WORD
        yield output >> 32


def permutation(count: int, seed: object) -> list[int]:
    if type(seed) is not int:
        return bridge.draws.permutation(count)
    order, words = list(range(count)), _pcg64_words(seed)
    for last in range(count - 1, 0, -1):
        mask = (1 << last.bit_length()) - 1
        other = next(word & mask for word in words if word & mask <= last)
        order[last], order[other] = order[other], order[last]
    return order
