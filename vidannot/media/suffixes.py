"""The file name endings, in lower case, by which videos and photos are known."""


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


VIDEO_SUFFIXES = _suffixes(
    "3g2 3gp 3gpp asf avi divx dv dif f4v flv m4v mkv mov mp4 mxf ogg ogm ogv qt rm rmvb webm wmv "
    "y4m "
    "m2p mod mpe mpeg mpg tod vob vro "  # MPEG programme streams
    "m2t m2ts mts tp trp ts "  # MPEG transport streams
    "264 265 h264 h265 hevc m1v m2v mpv"  # Bare streams
)
PHOTO_SUFFIXES = _suffixes("avif bmp gif heic heif hif jfif jpe jpeg jpg pgm png ppm tif tiff webp")
RAW_SUFFIXES = _suffixes(
    "3fr arw cr2 cr3 crw dcr dng erf fff iiq kdc mef mos mrw nef nrw orf pef raf rw2 rwl "
    "sr2 srf srw"
)
