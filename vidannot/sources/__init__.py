"""Where inputs come from: local paths, archive.org, YouTube and direct links."""
