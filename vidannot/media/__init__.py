"""Decoding: videos and photos in, upright pictures with true times out."""
