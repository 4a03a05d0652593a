"""Text to vectors, by the mean of a transformers encoder's token states."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers

from koreapas.nn.hardware import bf16_is_fast
from koreapas.nn.pretrained import reading_checkpoint

MAX_TOKENS = 256
BATCH_SIZE = 32


class Embedder:
    def __init__(self, name: str) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        with reading_checkpoint(name):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = transformers.AutoModel.from_pretrained(name, trust_remote_code=False, weights_only=True)
        self._model = model.to(self._device, torch.bfloat16 if bf16_is_fast(self._device) else torch.float32)
        self._max_tokens = min(MAX_TOKENS, model.config.max_position_embeddings - 2)

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, size). Texts of like length share a batch, to spare padding."""
        order = np.argsort([len(text) for text in texts], kind="stable")
        vectors = np.empty((len(texts), self._model.config.hidden_size), dtype=np.float32)
        for start in range(0, len(texts), BATCH_SIZE):
            batch = order[start : start + BATCH_SIZE]
            inputs = self._tokenizer(
                [texts[index] for index in batch],
                padding=True,
                truncation=True,
                max_length=self._max_tokens,
                return_tensors="pt",
            ).to(self._device)
            mask = inputs["attention_mask"][..., None]
            states = self._model(**inputs).last_hidden_state.float()
            vectors[batch] = ((states * mask).sum(1) / mask.sum(1)).cpu().numpy()
        return vectors
