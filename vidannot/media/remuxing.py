"""Putting a picture and its sound in one MP4, without encoding either again."""

import heapq
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av

from vidannot.errors import InputError
from vidannot.media.container import open_container


def join_streams(picture: Path, sound: Path, path: Path) -> bool:
    """False if either is damaged."""
    try:
        with (
            open_container(picture) as seen,
            open_container(sound) as heard,
            av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as joined,
        ):
            sources = seen.streams.video[0], heard.streams.audio[0]
            # `opaque` copies the codec's parameters as they are, so it needs no encoder.
            copies = {s.type: joined.add_stream_from_template(s, opaque=True) for s in sources}
            packets = heapq.merge(
                _packets(seen, sources[0]), _packets(heard, sources[1]), key=_time
            )
            for packet in packets:
                packet.stream = copies[packet.stream.type]
                joined.mux(packet)
    except OSError:
        raise
    except (InputError, av.FFmpegError, IndexError):
        return False
    return True


def _packets(container: av.container.InputContainer, stream: av.stream.Stream) -> Iterator[Any]:
    return (packet for packet in container.demux(stream) if packet.size)


def _time(packet: Any) -> float:
    return float((packet.dts or 0) * packet.time_base)
