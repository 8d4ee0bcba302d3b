"""Exports a published PRM, and says what PyTorch makes of it so that the export can be checked."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize
from transformers import AutoTokenizer

from .checkpoint import Checkpoint
from .device import prepare
from .export import describe, export
from .model import Prm, skeleton
from .published import Head, from_tensors


class Importer:
    def __init__(
        self,
        source: str,
        revision: str | None = None,
        tokenizer: str | None = None,
        threads: int | None = None,
    ) -> None:
        """Reads all but the weights."""
        prepare("cpu", 0, threads)
        self.checkpoint = Checkpoint(source, revision)
        self.config = self.checkpoint.config()
        try:
            self.tokenizer: Any = AutoTokenizer.from_pretrained(
                tokenizer or source,
                revision=None if tokenizer else self.checkpoint.revision,
                config=self.config,
                trust_remote_code=False,
            )
            # Where its files are missing, transformers makes a tokenizer of the special tokens alone.
            if len(self.tokenizer.backend_tokenizer.get_vocab(with_added_tokens=False)) < 10:
                raise ValueError("it has no vocabulary")
        except Exception as error:
            raise ValueError(
                f"the tokenizer of {tokenizer or source} cannot be read ({error}). "
                "Give --tokenizer a model that has the same one as a tokenizer.json, such as its base."
            ) from error

    def describe(self) -> dict[str, Any]:
        config, shape = self.config, skeleton(self.config)
        # The graph attends to every earlier token, which is right only as far as a sliding window reaches.
        window = getattr(config, "sliding_window", None) or config.max_position_embeddings
        return {
            "classes": config.architectures or [],
            "architecture": describe(shape),
            "parameters": sum(parameter.numel() for parameter in shape.parameters()),
            "context_length": min(window, config.max_position_embeddings),
            "bos": self.tokenizer.bos_token or "",
            "revision": self.checkpoint.revision,
            "downloads": str(self.checkpoint.folder.parent.parent) if self.checkpoint.revision else None,
        }

    def chat(self, messages: list[dict[str, str]]) -> dict[str, str]:
        if not self.tokenizer.chat_template:
            raise ValueError("the tokenizer has no chat template. Give a --manifest with a `template`.")
        return {"text": self.tokenizer.apply_chat_template(messages, tokenize=False)}

    def encode(self, texts: list[list[str]]) -> dict[str, list[list[int]]]:
        return {"ids": [[token for part in parts for token in self._encode(part)] for parts in texts]}

    def download(self) -> dict[str, Any]:
        for shard in self.checkpoint.shards():
            self.checkpoint.fetch(shard)
        return {}

    def export(self, folder: str, head: Head, dtype: str, external_data: bool) -> dict[str, Any]:
        export(self._prm(head, dtype=dtype, external_data=external_data), Path(folder))
        (Path(folder) / "tokenizer.json").write_bytes(self.tokenizer.backend_tokenizer.to_str().encode())
        return {}

    @torch.no_grad()
    def score(self, head: Head, ids: list[int], read_at: list[int]) -> dict[str, list[float]]:
        """In float32, from the published weights, of which one at a time is widened."""
        prm = self._prm(head).eval()
        for module in list(prm.modules()):
            for name, _ in list(module.named_parameters(recurse=False)):
                parametrize.register_parametrization(module, name, Widened(), unsafe=True)
        hidden_T_D = prm.decoder(input_ids=torch.tensor([ids]), use_cache=False).last_hidden_state[0]
        return {"logits": prm.head(hidden_T_D[read_at])[:, 0].tolist()}

    def _prm(self, head: Head, **storage: Any) -> Prm:
        origin = {"source": self.checkpoint.source, "revision": self.checkpoint.revision, **storage}
        return from_tensors(self.config, self.checkpoint.tensors(), head, origin)

    def _encode(self, text: str) -> list[int]:
        """A tokenizer adds its BOS after it has encoded the text, which then opens as if it stood alone."""
        bos = self.tokenizer.bos_token
        opening = [self.tokenizer.bos_token_id] if bos and text.startswith(bos) else []
        return [*opening, *self.tokenizer.encode(text.removeprefix(bos or ""), add_special_tokens=False)]


class Widened(nn.Module):
    def forward(self, weight: Tensor) -> Tensor:
        return weight.float()
