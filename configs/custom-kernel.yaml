# A kernel of your own: descriptors at two scales, and the eyes counting more than the lower face.
# Changing it decodes nothing. docs/kernels.md has the expressions.
inputs: [../examples/demo.mp4]
output: ../outputs/custom-kernel
method: classic
identify:
  video_threshold: 1.0
  video_kernel:
    normalise: true
    changepoint:
      region: {bottom: 50}   # Faces are 100 pixels square.
      inside:
        spectral: {sigma: [0.4, 0.6], position_sigma: 25}
      outside:
        weight: 0.25
        spectral: {sigma: 0.5, position_sigma: 25}
