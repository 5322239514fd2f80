# A 16-second clip of six shots and two people. Paths are relative to this file.
inputs:
  - source: ../examples/demo.mp4
    title: Eileen Collins and Grace Hopper
output: ../outputs/demo
