"""The pointset kernels' speed and memory, at 100 points of 128 dimensions.

    env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE python benchmarks/kernel_speed.py [--cpu-time]

Each figure is the better of two rounds, in which the cases take turns. Preparing the pointsets
is timed too. A symmetric Gram matrix is credited with only the triangle that it computes.
"""

import argparse
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from vidannot.kernels import (
    MeanKernel,
    NeighbourhoodKernel,
    Normalised,
    Pointset,
    SpectralKernel,
    gram,
    pointset_changepoint,
)

POINTS, LENGTH, ROUNDS = 100, 128, 2
SPECTRAL = SpectralKernel(sigma=0.45, k=4, alpha=10, beta=0.05)


def pointsets(count):
    """Scattered over a 100×100 picture, with attributes like RootSIFT's."""
    random = np.random.default_rng(0)
    return [
        Pointset(
            random.uniform(0, 100, (POINTS, 2)),
            np.sqrt(random.dirichlet(np.ones(LENGTH), POINTS)).astype(np.float32),
        )
        for _ in range(count)
    ]


def gemm_case(items, cores):
    """Bare float32 products into a ready buffer, in blocks large enough for full speed."""
    descriptors = np.concatenate([each.attributes for each in items])
    side, repeats = 2048, 64

    def multiply(_):
        out = np.empty((side, side), np.float32)
        for _ in range(repeats):
            np.matmul(descriptors[:side], descriptors[side : 2 * side].T, out=out)

    def run():
        with threadpool_limits(1), ThreadPoolExecutor(cores) as pool:
            list(pool.map(multiply, range(cores)))

    return run, cores * repeats * side**2


def gram_case(kernel, items, cores=1):
    pairs = len(items) * (len(items) + 1) // 2 * POINTS**2
    return partial(gram, kernel, items, n_jobs=cores), pairs


def point_pairs_a_second(cases, clock):
    rates = dict.fromkeys(cases, 0.0)
    for _ in range(ROUNDS):
        for name, (run, pairs) in cases.items():
            start = clock()
            run()
            rates[name] = max(rates[name], pairs / (clock() - start))
    return rates


def working_megabytes(items):
    """The peak of what `gram` allocates, less its result."""
    tracemalloc.start()
    result = gram(SPECTRAL, items)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak - result.nbytes) / 1e6


def main(cpu_time):
    items = pointsets(800)
    many, few = items[:400], items[:200]
    near = Normalised(SpectralKernel(0.45, position_sigma=15))
    masked = pointset_changepoint(lambda positions: positions[:, 1] < 50, near, 0.25 * near)
    cases = {
        "GEMM": gemm_case(items, 1),
        "spectral, k = 4": gram_case(SPECTRAL, many),
        "spectral, k = 6": gram_case(SpectralKernel(0.45, k=6), many),
        "sum": gram_case(MeanKernel(0.45), few),
        "neighbourhood": gram_case(NeighbourhoodKernel(0.45), few),
        "spectral, masked and normalised": gram_case(masked, few),
    }
    if not cpu_time:
        cases["GEMM, 2 cores"] = gemm_case(items, 2)
        cases["spectral, k = 4, 2 cores"] = gram_case(SPECTRAL, many, 2)
    rates = point_pairs_a_second(cases, time.process_time if cpu_time else time.perf_counter)
    print(f"{'':32}  Million point pairs/s  Of GEMM on the same cores")
    for name, rate in rates.items():
        gemm = rates["GEMM, 2 cores" if name.endswith("2 cores") else "GEMM"]
        print(f"{name:32}  {rate / 1e6:21.0f}  {rate / gemm:25.0%}")
    base = rates["spectral, k = 4"]
    print(f"\nCost of k = 6 over k = 4: {base / rates['spectral, k = 6']:.2f}x")
    if not cpu_time:
        gain, ceiling = rates["spectral, k = 4, 2 cores"] / base, rates["GEMM, 2 cores"]
        print(f"Gain from the second core: {gain:.2f}x (GEMM: {ceiling / rates['GEMM']:.2f}x)")
    for count in (400, 800):
        print(f"Working memory for {count} pointsets: {working_megabytes(items[:count]):.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine; one core only")
    main(parser.parse_args().cpu_time)
