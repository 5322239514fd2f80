"""Faces: detection, alignment, descriptions and tracks."""
