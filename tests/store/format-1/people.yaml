# Your names and corrections. Edit them here, or with `vidannot people` or `vidannot review`.
# A face is given by its file, time and box (x, y, width and height, as fractions of the picture).
format_version: 1
people:
- id: p1
  name: Eileen Collins
  faces:
  - album/both.jpg, box 0.193 0.140 0.110 0.240
  - demo.mp4 at 2.560 s, box 0.382 0.211 0.220 0.494
  - demo.mp4 at 9.440 s, box 0.194 0.149 0.109 0.240
  - demo.mp4 at 11.480 s, box 0.356 0.139 0.282 0.629
- id: p2
  name: Grace Hopper
  faces:
  - album/both.jpg, box 0.670 0.222 0.176 0.349
  - demo.mp4 at 5.480 s, box 0.343 0.118 0.343 0.765
  - demo.mp4 at 8.480 s, box 0.667 0.223 0.173 0.355
not_faces:
- demo.mp4 at 14.440 s, box 0.319 0.079 0.377 0.834
files:
  album/both.jpg: 594b0b148975b9e351841c8c
  demo.mp4: cf068626bb10e14fe83c1044
