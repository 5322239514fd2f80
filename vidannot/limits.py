"""Limits, well above real use. Past them an input is refused before it can exhaust memory."""

MAX_PHOTO_PIXELS = 250_000_000
MAX_FRAME_PIXELS = 8192 * 8192
MAX_FACES = 1000
"""In one frame or photo."""
MAX_CONFIG_BYTES = 4_000_000
"""For a config file or a list of inputs."""
MAX_CORRECTIONS_BYTES = 64_000_000
MAX_YAML_DEPTH = 32

WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",  # We share out the cores ourselves, and idle BLAS threads spin.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9",  # Or loading the networks would pass for a leak.
}
