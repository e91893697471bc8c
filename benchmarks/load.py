"""Simulates a class of students: local websocket clients that each type their own sentences."""

import asyncio
import json
import statistics
import time
from collections.abc import Iterator
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.serving import NAZAR, Server, serving
from benchmarks.setting import Setting, show
from benchmarks.timing import percentile
from nmt.store.catalogue import catalogue, models_for

CLIENTS, EVERY, SECONDS, SENTENCES = 30, 3.0, 300, 5000
PAGES = {"ar-en": "", "en-hi": "english_hindi", "chat": "chatbot"}


class Client:
    """A client that speaks Streamlit's protocol, as a browser does."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.box = socket, ""

    @classmethod
    async def arrive(cls, server: Server, page: str = "", **query: str) -> "Client":
        client = cls(await connect(server.url.replace("http", "ws") + "/_stcore/stream"))
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = page, urlencode(query)
        assert await client._run(message), "no figure"
        return client

    async def type(self, text: str) -> float:
        """Type `text`, check that the figure shows it, and return the milliseconds taken."""
        message, began = BackMsg(), time.perf_counter()
        message.rerun_script.widget_states.widgets.add(id=self.box, string_value=text)
        sources = await self._run(message)
        assert sources == [text], f"sent {text}, got {sources}"
        return 1000 * (time.perf_counter() - began)

    async def _run(self, message: BackMsg) -> list[str]:
        await self.socket.send(message.SerializeToString())
        sources = []
        while not (reply := ForwardMsg.FromString(await self.socket.recv(False))).HasField(
            "script_finished"
        ):
            element = reply.delta.new_element
            self.box = self.box or element.text_area.id
            assert "nz-error" not in element.html.body.partition(">")[0], element.html.body
            if slide := json.loads(element.bidi_component.json or "[{}]")[-1].get("slide"):
                sources.append("".join(text for text, _ in slide["panels"][0]["source"]["runs"]))
        return sources


def run(setting: Setting) -> None:
    with serving(NAZAR, setting.scratch) as server:
        asyncio.run(_load(server, iter(setting.sentences())))


async def _load(server: Server, texts: Iterator[str]) -> None:
    clients = [await Client.arrive(server) for _ in range(CLIENTS)]
    alone = []
    for _ in range(100):
        alone.append(await clients[0].type(next(texts)))
        await asyncio.sleep(0.1)
    show("One client", f"median {statistics.median(alone[50:]):.0f} ms")
    times: list[float] = []
    memory: dict[int, float] = {}

    async def typed(client: Client) -> None:
        times.append(await client.type(next(texts)))
        if len(times) in (500, SENTENCES):
            memory[len(times)] = server.megabytes()

    async def steadily(index: int, began: float) -> None:
        for turn in range(int(SECONDS / EVERY)):
            await asyncio.sleep(began + (turn + index / CLIENTS) * EVERY - time.perf_counter())
            await typed(clients[index])

    await asyncio.gather(*(steadily(index, time.perf_counter()) for index in range(CLIENTS)))
    median, slow = statistics.median(times), percentile(times, 0.95)
    figure = f"median {median:.0f} ms, 95th percentile {slow:.0f} ms"
    show(f"{CLIENTS} clients, {len(times):,} right answers", figure)
    began, before = time.perf_counter(), len(times)
    while len(times) < SENTENCES:
        await asyncio.gather(*map(typed, clients))
    show(
        "All at once, without a pause",
        f"{(len(times) - before) / (time.perf_counter() - began):.0f} a second",
    )
    for count, megabytes in memory.items():
        show(f"Memory after {count:,} sentences", f"{megabytes:.0f} MB")

    for name in catalogue():
        page = PAGES[name.partition("/")[0]]
        for words in (3, 6, 25):
            text = " ".join([("من" if page == "" else "the")] * words)
            await (await Client.arrive(server, page, model=name, text=text)).socket.close()
    show("Memory with every model used", f"{server.megabytes():.0f} MB")
    for name in models_for("ar-en"):
        await (await Client.arrive(server, model=name, explore="attribution")).socket.close()
    show("Memory with four models' attributions as well", f"{server.megabytes():.0f} MB")
