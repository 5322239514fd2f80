"""Text on screen: reading it, following its lines, and telling names among them."""
