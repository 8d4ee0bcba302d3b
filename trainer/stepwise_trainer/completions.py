"""A causal language model's completions of a prompt: drawing them, and their log-probabilities."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from transformers import GenerationConfig
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

Ids = list[int]

# The loss holds several tensors of tokens by vocabulary, so those set the size of a micro-batch.
LOGITS_AT_ONCE = 2**24


def draw(
    model: Any, prompts: list[Ids], n: int, max_tokens: int, temperature: float, stop: Ids
) -> list[list[Ids]]:
    """`n` completions of each prompt. One that was not cut off ends with its stop token."""
    ids_P_T, real_P_T = padded(prompts, "left", model.device)
    sampling = {"do_sample": True, "temperature": float(temperature), "top_k": 0} if temperature > 0 else {}
    config = GenerationConfig(
        max_new_tokens=max_tokens, eos_token_id=stop or None, pad_token_id=0, use_cache=True, **sampling
    )
    with torch.no_grad():
        drawn_B_L = model.generate(
            input_ids=ids_P_T.repeat_interleave(n, dim=0),
            attention_mask=real_P_T.repeat_interleave(n, dim=0).long(),
            generation_config=config,
            **read_once(model, ids_P_T[:, :-1], real_P_T[:, :-1], n),
        )[:, ids_P_T.shape[1] :]
    rows = [up_to_stop(row, stop) for row in drawn_B_L.tolist()]
    return [rows[start : start + n] for start in range(0, len(rows), n)]


def log_policy(model: Any, prompt: Ids, completions: list[Ids], temperature: float = 1) -> Tensor:
    """The distribution that each token of the completions is drawn from, one completion after another."""
    prompt_1_T, real_1_T = padded([prompt], "left", model.device)
    completion_B_L, real_B_L = padded(completions, "right", model.device)
    count, length = completion_B_L.shape
    past = read_once(model, prompt_1_T[:, :-1], real_1_T[:, :-1], count)
    unread_1_T = prompt_1_T[:, -1:] if past else prompt_1_T
    # The padding comes last, where no real token attends to it.
    ids_B_T = torch.cat([unread_1_T.expand(count, -1), completion_B_L[:, :-1]], dim=1)
    logits_B_L_V = model(input_ids=ids_B_T, logits_to_keep=length, **past).logits[:, -length:]
    return torch.log_softmax(logits_B_L_V[real_B_L].float() / temperature, dim=1)


def micro_batches(completions: list[Ids], vocabulary: int) -> Iterator[slice]:
    size = max(1, LOGITS_AT_ONCE // (vocabulary * max(map(len, completions))))
    return (slice(start, start + size) for start in range(0, len(completions), size))


def read_once(model: Any, ids_P_T: Tensor, real_P_T: Tensor, copies: int) -> dict[str, Any]:
    """Reads each prompt once for all of its completions, into a cache that gradients flow through.

    A recurrent layer overwrites its state, so a model with one gets no cache and reads every copy.
    """
    cache: Any = DynamicCache(config=model.config)
    attention_only = all(type(layer) in (DynamicLayer, DynamicSlidingWindowLayer) for layer in cache.layers)
    if not attention_only or not real_P_T.any(dim=1).all():
        return {}
    model(
        input_ids=ids_P_T,
        attention_mask=real_P_T.long(),
        position_ids=(real_P_T.cumsum(dim=1) - 1).clamp(min=0),
        past_key_values=cache,
        use_cache=True,
        logits_to_keep=1,
    )
    if not all(layer.get_seq_length() for layer in cache.layers):
        return {}
    cache.batch_repeat_interleave(copies)
    return {"past_key_values": cache}


def padded(rows: list[Ids], side: str, device: torch.device) -> tuple[Tensor, Tensor]:
    tensors = [torch.tensor(row, device=device) for row in rows]
    ids_B_T = torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=-1, padding_side=side)
    return ids_B_T.clamp(min=0), ids_B_T >= 0


def up_to_stop(ids: Ids, stop: Ids) -> Ids:
    return next((ids[: index + 1] for index, token in enumerate(ids) if token in stop), ids)
