"""Reads files in a reusable child process, so that no parser can take the worker down."""

import pickle
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import IO

from lakesift.errors import ReadError
from lakesift.extract.channel import RETIRE
from lakesift.extract.failures import failed
from lakesift.extract.guard import OUT_OF_MEMORY
from lakesift.extract.limits import past_limit
from lakesift.extract.process import ParserProcess
from lakesift.extract.records import Begin, End, Event
from lakesift.settings import Settings

# How often one file is taken up again after one of its members killed the parser.
_RESTARTS = 5


@dataclass(slots=True)
class _Open:
    """A document that has begun and not ended."""

    member: str
    format: str | None = None
    blocks: int = 0  # passed on so far
    blocks_to_drop: int = 0  # that a restarted parser will send again
    members_done: list[str] = field(default_factory=list)


class Extractor:
    """One file at a time; the process starts with the first, and again after a failure."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: ParserProcess | None = None
        self._reusable = False

    def __enter__(self) -> "Extractor":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop()

    def read(self, opener: Callable[[], IO[bytes]], name: str, size: int | None) -> Iterator[Event]:
        """The events of one file, from its Begin to its End. A bad file never raises.

        `opener` is pickled, and called in the child.
        """
        request = (pickle.dumps(opener), name, size)
        stack = [_Open("")]
        yield Begin("")
        for restarts_left in range(_RESTARTS, -1, -1):
            failure = yield from self._attempt(request, stack)
            if failure is None:
                return
            yield _give_up(stack, failure, size)
            while stack and not restarts_left:
                yield _give_up(stack, failure, size)
            if not stack:
                return

    def _attempt(
        self, request: tuple[object, ...], stack: list[_Open]
    ) -> Generator[Event, None, ReadError | None]:
        """Pass events on until the file ends, or return why the parser did."""
        for document in stack:
            document.blocks_to_drop = document.blocks
        skip = frozenset(member for document in stack for member in document.members_done)
        depth = 0  # below the top of the stack while a restarted parser finds its way back
        retiring = False
        try:
            process = self._submit((*request, skip))
            while stack:
                message = process.channel.receive()
                current = stack[depth]
                if isinstance(message, str):
                    current.format = message
                elif isinstance(message, Begin):
                    depth += 1
                    if depth == len(stack):
                        stack.append(_Open(message.member))
                        yield message
                elif isinstance(message, End):
                    while len(stack) > depth + 1:  # the second reading failed before the first did
                        yield _give_up(stack, _CRASH, None)
                    _pop(stack)
                    depth -= 1
                    self._reusable = not (stack or retiring)
                    yield message
                elif message is None or message == RETIRE:
                    retiring |= message == RETIRE
                elif current.blocks_to_drop:
                    current.blocks_to_drop -= 1
                else:
                    current.blocks += 1
                    yield message
        except TimeoutError:
            self._stop()
            seconds = self._settings.limits.stall_seconds
            detail = f"The parser made no progress. Raise limits.stall_seconds (now {seconds:g})."
            return ReadError("timeout", detail, retryable=True)
        except (EOFError, OSError):
            if self._stop() == OUT_OF_MEMORY:
                return past_limit(self._settings.limits, "memory_mb")
            return _CRASH
        return None

    def _submit(self, request: tuple[object, ...]) -> ParserProcess:
        reusable, self._reusable = self._reusable, False  # until this file is read to its End
        if self._process and reusable:
            try:
                self._process.channel.send(request)
                return self._process
            except OSError:  # it died while idle, which is not this file's fault
                pass
        self._stop()
        self._process = ParserProcess(self._settings)
        self._process.channel.send(request)
        return self._process

    def _stop(self) -> int:
        process, self._process = self._process, None
        return process.stop() if process else 0


_CRASH = ReadError(
    "corrupt",
    "The parser crashed. The content is damaged, or needs more than limits.memory_mb.",
    retryable=True,  # the system may have killed it for reasons of its own
)


def _pop(stack: list[_Open]) -> _Open:
    document = stack.pop()
    if stack:
        stack[-1].members_done.append(document.member)
    return document


def _give_up(stack: list[_Open], failure: ReadError, file_size: int | None) -> End:
    document = _pop(stack)
    end = End(document.member, "ok", document.format, size_bytes=None if stack else file_size)
    return failed(end, failure, bool(document.blocks or document.members_done))
