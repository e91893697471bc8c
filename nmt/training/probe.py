"""`python -m nmt.training.probe` prints the training device and its speed as JSON."""

import time

import msgspec
from msgspec.structs import replace

from nmt.isolation import isolate


def main() -> None:
    isolate(training=True)
    from nmt.networks.backend import find_device, ops

    device = find_device()
    size = 4096 if device.gpu else 768
    matrix = ops.ones((size, size), device.precision.removeprefix("mixed_"))
    times = []
    for _ in range(8):
        began = time.perf_counter()
        float(ops.matmul(matrix, matrix)[0, 0])
        times.append(time.perf_counter() - began)
    print(msgspec.json.encode(replace(device, flops=2 * size**3 / min(times))).decode())


if __name__ == "__main__":
    main()
