"""Who is who: clustering, names, corrections, screen time and search."""
