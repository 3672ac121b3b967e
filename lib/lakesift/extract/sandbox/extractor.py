"""Reads files in a reusable child process, so that no parser can take the worker down."""

import pickle
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from lakesift.errors import LakesiftError, ReadError
from lakesift.extract.failures import failed
from lakesift.extract.limits import past_limit
from lakesift.extract.parts.records import PartBegin, PartEnd, Share
from lakesift.extract.records import Begin, End, Event, TableBlock
from lakesift.extract.sandbox.batches import Key, Opener, Request, batches
from lakesift.extract.sandbox.channel import RETIRE
from lakesift.extract.sandbox.guard import OUT_OF_MEMORY
from lakesift.extract.sandbox.process import ParserProcess
from lakesift.extract.tables.cells import as_text
from lakesift.settings import Settings

# How often one file is taken up again after one of its members killed the parser.
_RESTARTS = 5


@dataclass(slots=True)
class _OpenMember:
    """A document that has begun and not ended."""

    member: str
    format: str | None = None
    blocks: int = 0  # passed on so far
    blocks_to_drop: int = 0  # that a restarted parser will send again
    members_done: list[str] = field(default_factory=list)


class Extractor:
    """One file at a time; the process starts with the first, and again after a failure."""

    def __init__(self, settings: Settings, *, keeps_types: bool = False) -> None:
        self._settings = settings
        self._keeps_types = keeps_types  # see TableBlock
        self._process: ParserProcess | None = None
        self._reusable = False
        self._sent_ahead: deque[Request] = deque()  # what the parser answers next, in order

    def __enter__(self) -> "Extractor":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stop()

    def read(self, opener: Opener, name: str, size: int | None) -> Iterator[Event]:
        """The events of one file, from its Begin to its End. A bad file never raises.

        `opener` is pickled, and called in the child. Raises LakesiftError if the run's own
        credentials fail, or the temporary folder is full.
        """
        return self._read(Request(pickle.dumps(opener), name, size), deque())

    def read_share(
        self, opener: Opener, name: str, size: int | None, share: Share
    ) -> Iterator[Event | PartBegin | PartEnd]:
        """Like `read`, for some parts of a file. Its End is `ok` if all of them came to theirs."""
        return self._read(Request(pickle.dumps(opener), name, size, share), deque())

    def read_each(
        self, files: Iterable[tuple[Key, Opener | None, str, int | None]]
    ) -> Iterator[tuple[Key, Iterator[Event]]]:
        """For each (key, opener, name, size), in order: the key, and what `read` would give.

        Cheaper than `read` for small files, of which it takes up to a batch ahead. Use up a file's
        events before the next file's, or the parser is restarted. No opener means no events.
        """
        for batch in batches(files):
            later = deque(request for _, request in batch if request)
            for key, request in batch:
                if request and later:
                    later.popleft()
                yield key, self._read(request, later) if request else iter(())

    def _read(self, request: Request, later: deque[Request]) -> Iterator[Event]:
        """`later` are the files of the batch that may be sent along with this one."""
        stack = [_OpenMember("")]
        yield Begin("")
        failure = yield from self._attempt([request, *later], stack)
        if failure is _UNANSWERED:
            later.clear()  # one file at a time, to find the one that is to blame
            failure = yield from self._attempt([request], stack)
        for restarts_left in range(_RESTARTS, -1, -1):
            if failure is None:
                return
            yield _give_up(stack, failure, request.size)
            while stack and not restarts_left:
                yield _give_up(stack, failure, request.size)
            if not stack:
                return
            failure = yield from self._attempt([request], stack)

    def _attempt(
        self, requests: list[Request], stack: list[_OpenMember]
    ) -> Generator[Event, None, ReadError | None]:
        """Pass events on until the first file ends, or return why the parser did."""
        for document in stack:
            document.blocks_to_drop = document.blocks
        skip = frozenset(member for document in stack for member in document.members_done)
        depth = 0  # below the top of the stack while a restarted parser finds its way back
        retiring = maybe_held = False
        try:
            process = self._submit(requests, skip)
            maybe_held = bool(self._sent_ahead)
            while stack:
                message = process.channel.receive()
                maybe_held = False
                current = stack[depth]
                if isinstance(message, str):
                    current.format = message
                elif isinstance(message, LakesiftError):
                    self._stop()
                    raise message
                elif isinstance(message, Begin):
                    depth += 1
                    if depth == len(stack):
                        stack.append(_OpenMember(message.member))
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
                    yield message if self._keeps_types else _in_strings(message)
        except (EOFError, OSError) as error:
            failure = self._stop_after(error)
            return _UNANSWERED if maybe_held else failure
        return None

    def _submit(self, requests: list[Request], skip: frozenset[str]) -> ParserProcess:
        """A parser whose next messages are about the first of the files.

        Only an idle parser is sent anything, so the two sides never both wait to write.
        """
        reusable, self._reusable = self._reusable, False  # until this file is read to its End
        if self._process and reusable:
            if not self._sent_ahead:
                with suppress(OSError):  # it died while idle, which is not this file's fault
                    return self._send(self._process, requests, skip)
            elif self._sent_ahead.popleft() is requests[0]:
                return self._process
        self._stop()
        self._process = ParserProcess(self._settings)
        return self._send(self._process, requests, skip)

    def _send(
        self, process: ParserProcess, requests: list[Request], skip: frozenset[str]
    ) -> ParserProcess:
        process.channel.send(([tuple(request) for request in requests], skip))
        self._sent_ahead = deque(requests[1:])
        return process

    def _stop_after(self, error: Exception) -> ReadError:
        code, limits = self._stop(), self._settings.limits
        if isinstance(error, TimeoutError):
            seconds = limits.stall_seconds
            detail = f"The parser made no progress. Raise limits.stall_seconds (now {seconds:g})."
            return ReadError("timeout", detail, retryable=True)
        return past_limit(limits, "memory_mb") if code == OUT_OF_MEMORY else _CRASH

    def _stop(self) -> int:
        process, self._process = self._process, None
        return process.stop() if process else 0


_CRASH = ReadError(
    "corrupt",
    "The parser crashed: by a bug in it, on damaged content, or for want of limits.memory_mb.",
    retryable=True,  # the system may have killed it for reasons of its own
)
# Never a file's status: the answers that the parser held back are lost, and any file may be why.
_UNANSWERED = ReadError("corrupt", "The parser stopped before it answered.")


def _in_strings(event: Event) -> Event:
    if isinstance(event, TableBlock):
        return replace(event, columns=tuple(map(as_text, event.columns)))
    return event


def _pop(stack: list[_OpenMember]) -> _OpenMember:
    document = stack.pop()
    if stack:
        stack[-1].members_done.append(document.member)
    return document


def _give_up(stack: list[_OpenMember], failure: ReadError, file_size: int | None) -> End:
    document = _pop(stack)
    end = End(document.member, "ok", document.format, size_bytes=None if stack else file_size)
    return failed(end, failure, bool(document.blocks or document.members_done))
