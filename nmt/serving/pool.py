"""The app's three workers, and which of them answers a request."""

from nmt.limits import MAX_MODELS
from nmt.model import Model
from nmt.results.model_info import HUB
from nmt.serving.proxy import Request
from nmt.serving.worker import Worker

WORKER = Worker("LiteRT", threads=8, models=12)
# Importing TensorFlow and tracing a gradient take seconds, for which no translation should wait.
GRADIENT_WORKER = Worker("TensorFlow", threads=4, models=MAX_MODELS, niceness=5)
# PyTorch and TensorFlow never share a process. A second thread answers while a model loads.
HUB_WORKER = Worker("PyTorch", threads=2, models=MAX_MODELS)
WORKERS = WORKER, GRADIENT_WORKER, HUB_WORKER


def worker_for(request: Request) -> Worker:
    if request.address.startswith(HUB):
        return HUB_WORKER
    return GRADIENT_WORKER if request.method is Model.attribute else WORKER
