"""Websocket clients at once. `Client.type` fails unless the figure is of the client's own text."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest

from benchmarks.load import Client
from benchmarks.serving import NAZAR, serving
from nmt.store.examples import examples


@pytest.mark.needs("tensorflow")
def test_each_gets_their_own_result_and_memory_stays_flat(tmp_path):
    words = dict.fromkeys(" ".join(examples()["ar-en"].more).split())
    texts = map(" ".join, permutations([word for word in words if word.isalpha()][:40], 2))

    async def visit(server):
        clients = [await Client.arrive(server) for _ in range(10)]
        await Client.arrive(server, explore="attribution")  # or TensorFlow would load meanwhile
        memory = []
        for _ in range(60):
            await asyncio.gather(*(client.type(next(texts)) for client in clients))
            memory.append(server.megabytes())
        return memory

    # Playwright may have left a loop running in this thread.
    with serving(NAZAR, tmp_path) as server, ThreadPoolExecutor() as thread:
        memory = thread.submit(asyncio.run, visit(server)).result()
    assert memory[-1] < 1.1 * max(memory[:25])
