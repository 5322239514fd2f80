"""Putting a picture and its sound in one MP4, without encoding either again."""

import heapq
from pathlib import Path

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
            packets = (
                filter(lambda p: p.size, d) for d in (seen.demux(video=0), heard.demux(audio=0))
            )
            for packet in heapq.merge(*packets, key=lambda p: (p.dts or 0) * (p.time_base or 0)):
                packet.stream = copies[packet.stream.type]
                joined.mux(packet)
    except OSError:
        raise
    except (InputError, av.FFmpegError, IndexError):
        return False
    return True
