"""Sending many frames in order, as fast as a board's small receive buffer allows: go-back-N."""

from collections import deque
from collections.abc import Iterator, Sequence

from fuzzynose.link.connection import PATIENCE_S, RETRY_S, Connection, Refused
from fuzzynose.link.protocol import RECEIVE_BUFFER_BYTES, Frame, Kind

_LONGEST_WAIT_S = 1.6


class _Window:
    """The frames that are on their way. A board takes a frame out of its buffer before it works on it, so
    they may add up to the oldest and one buffer more. The newest may have been sent only in part."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self._frames = frames
        self._in_flight: deque[tuple[int, int]] = deque()  # index, bytes on the wire
        self._unsent = b""
        self._next_index = 0

    def fill(self, wanted: int) -> bytes:
        """The bytes to send now, given the index of the frame that the board wants next."""
        if all(index != wanted for index, _ in self._in_flight):
            self._next_index = wanted
        while self._next_index < len(self._frames) and self._overflow() < 0:
            encoded = self._frames[self._next_index].encode()
            self._in_flight.append((self._next_index, len(encoded)))
            self._unsent += encoded
            self._next_index += 1
        count = max(0, len(self._unsent) - max(0, self._overflow()))
        data, self._unsent = self._unsent[:count], self._unsent[count:]
        return data

    def answered(self, tag: int) -> None:
        tags = [self._frames[index].tag for index, _ in self._in_flight]
        self.lost(tags.index(tag) + 1 if tag in tags else 0)

    def lost(self, count: int) -> None:
        for _ in range(min(count, len(self._in_flight))):
            self._in_flight.popleft()
        if not self._in_flight:
            self._unsent = b""

    def _overflow(self) -> int:
        return sum(size for _, size in list(self._in_flight)[1:]) - RECEIVE_BUFFER_BYTES


def send_in_order(
    connection: Connection, first_tag: int, requests: Sequence[tuple[Kind, bytes]]
) -> Iterator[int]:
    """Yields how many requests the board has taken, until it has all."""
    window = _Window(
        [Frame(kind, (first_tag + i) % 256, payload) for i, (kind, payload) in enumerate(requests)]
    )
    taken, wait_s, deadline = 0, RETRY_S, connection.clock() + PATIENCE_S
    while taken < len(requests):
        if connection.clock() > deadline:
            raise connection.no_answer()
        connection.write(window.fill(taken))
        reply = connection.receive(wait_s)
        if reply is None:
            window.lost(len(requests))
            wait_s = min(2 * wait_s, _LONGEST_WAIT_S)
            if wait_s == _LONGEST_WAIT_S:
                connection.leave_bootloader()
        elif reply.kind == Kind.REFUSED:
            raise Refused(connection.name)
        elif reply.kind == Kind.DAMAGED:
            window.lost(1)
        elif reply.kind >= Kind.STEP and len(reply.payload) == 1:
            window.answered(reply.tag)
            wait_s = RETRY_S
            if 0 < (gained := (reply.payload[0] - first_tag - taken) % 256) <= len(requests) - taken:
                taken += gained
                yield taken
                deadline = connection.clock() + PATIENCE_S
