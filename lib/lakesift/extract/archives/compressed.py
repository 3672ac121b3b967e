"""One compressed stream. Its content is the only member, unless that is a tar archive."""

import copy
import io
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from lakesift.extract.archives import tar
from lakesift.extract.archives.streams import stream_of
from lakesift.extract.document import Document
from lakesift.extract.hints import inner_name
from lakesift.extract.sniff import sniff_magic
from lakesift.extract.source import ByteSource

_SNAPPY_START = b"\xff\x06\0\0sNaPpY"


def read(document: Document) -> None:
    # Members pay for what is read of them. This copy also bounds what a tar skips.
    budget = copy.copy(document.job.budget)

    def on_read(count: int) -> None:
        budget.spend(count)
        document.progress()

    source = ByteSource(
        _decompressed(document.format or "", document.stream()),
        None,
        random_access=False,
        on_read=on_read,
        explain=document.job.explain,
    )
    inner = sniff_magic(source.head)
    if inner and inner.name == "tar":
        document.format = f"tar.{document.format}"
        try:
            tar.read_members(document, io.BufferedReader(source, 1 << 16))
        finally:
            if source.error:
                raise source.error
    elif source.error and not source.head:
        raise source.error
    else:
        document.member(inner_name(document.name), stream_of(_chunks(source)))


def _chunks(source: ByteSource) -> Iterator[bytes]:
    yield from iter(partial(source.read, 1 << 18), b"")
    if source.error:
        raise source.error


def _decompressed(codec: str, stream: IO[bytes]) -> Any:
    if codec == "gz":
        import gzip

        return gzip.GzipFile(fileobj=stream)
    if codec == "bz2":
        import bz2

        return stream_of(_joined_streams(stream, bz2.BZ2Decompressor))
    if codec == "xz":
        import lzma

        return stream_of(_joined_streams(stream, lzma.LZMADecompressor))
    if codec == "zst":
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        return zstd.ZstdFile(stream)
    if codec == "lz4":
        import pyarrow as pa

        unpacked = pa.CompressedInputStream(stream, "lz4")
        return stream_of(iter(partial(unpacked.read, 1 << 16), b""))
    return stream_of(_snappy_frames(stream))


def _joined_streams(stream: IO[bytes], new_unpacker: Callable[[], Any]) -> Iterator[bytes]:
    """BZ2File and LZMAFile take padding, or a damaged later stream, for the end of the file."""
    unpacker = None
    while data := stream.read(1 << 16):
        while data or (unpacker and not unpacker.needs_input):
            if unpacker is None:
                if not (data := data.lstrip(b"\0")):
                    break
                unpacker = new_unpacker()
            yield unpacker.decompress(data, 1 << 16)
            data, unpacker = (unpacker.unused_data, None) if unpacker.eof else (b"", unpacker)
    if unpacker:
        raise EOFError


def _snappy_frames(stream: IO[bytes]) -> Iterator[bytes]:
    """cramjam unpacks only whole streams, so it is given each frame as a stream of its own."""
    import cramjam

    while header := stream.read(4):
        frame = header + stream.read(int.from_bytes(header[1:], "little"))
        yield bytes(cramjam.snappy.decompress(_SNAPPY_START + frame))
