"""Scanning many files: which need it, on which worker, and whatever single files do."""
