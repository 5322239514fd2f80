"""The commands, each a thin layer over the Python interface."""
