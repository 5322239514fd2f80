"""Phase two: who is who, from descriptions and constraints. Nothing here reads or writes a file."""
