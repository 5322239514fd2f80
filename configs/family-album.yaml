# Photos and home videos as one collection. Paths are relative to this file.
inputs:
  - ~/Pictures/Family
  - source: ~/Videos/wedding.mp4
    title: The wedding
    start: 1:30          # Skip the titles.
    scan:
      sample_rate: 2     # Frames a second, for finer screen time.
output: ../outputs/family
known_people: ~/Pictures/Who   # Ada.jpg, or a folder Ada/ of photos.
exports: [xmp]                 # Writes a sidecar beside each photo that shows someone named.
