"""Phase one: decode a file once, and keep what is costly to learn from it."""
