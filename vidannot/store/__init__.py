"""The output folder's database: its lock, its typed tables and its migrations."""
