"""Which models are so large that a panel should ask less of them."""

from nmt.results.model_info import ModelInfo

LARGE_WEIGHTS = 50_000_000


def is_large(model: ModelInfo) -> bool:
    return model.weights > LARGE_WEIGHTS
