"""The order in which classes are recorded, so that the time of a recording says nothing of its class."""

from collections.abc import Sequence
from random import Random


def take_turns(smells: Sequence[str], rounds: int, random: Random) -> list[str]:
    """Each round has every class once, shuffled. None follows itself, unless there is no other."""
    order: list[str] = []
    for _ in range(rounds):
        turn = random.sample(smells, len(smells))
        while len(set(smells)) > 1 and turn[:1] == order[-1:]:
            random.shuffle(turn)
        order += turn
    return order
