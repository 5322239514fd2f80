"""The output folder: its database, its lock and atomic writes."""
