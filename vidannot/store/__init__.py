"""The output folder's database: its lock, its records, and the scans in it."""
