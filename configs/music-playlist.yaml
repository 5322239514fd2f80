# Who appears in a playlist of music videos? YouTube needs an extra: pip install ".[youtube]"
# Paths are relative to this file. Link forms and settings: docs/links.md.
inputs:
  # Replace this with the link of your playlist or channel.
  - source: https://www.youtube.com/playlist?list=YOUR_PLAYLIST_ID
    limit: 25
    scan:
      sample_rate: 3 # Shots are short, so look for faces more often.

output: ../outputs/music-playlist

downloads:
  keep: true
  # For videos that need a sign-in:
  # cookies: cookies.txt
