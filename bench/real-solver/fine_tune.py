"""Teaches a chat model's top layers to answer as the examples do.

Reads {"checkpoint", "threads", "examples": [{"prompt", "reply"}, ...]}, and overwrites the weights.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch.nn import functional
from transformers import AutoModelForCausalLM, AutoTokenizer

from stepwise_trainer.completions import padded

TRAINED_LAYERS = 14
BATCH = 4
LEARNING_RATE = 4e-4
WARM_UP = 8


def encode(tokenizer: Any, prompt: str, reply: str) -> tuple[list[int], list[int]]:
    chat = tokenizer.apply_chat_template(
        [{"role": "user", "content": prompt}], add_generation_prompt=True, tokenize=False
    )
    return tokenizer.encode(chat), [*tokenizer.encode(reply), tokenizer.eos_token_id]


def loss_of(model: Any, batch: list[tuple[list[int], list[int]]]) -> torch.Tensor:
    ids_B_T, _ = padded([prompt + reply for prompt, reply in batch], "right", model.device)
    hidden_B_T_D = model.model(input_ids=ids_B_T, use_cache=False).last_hidden_state
    # The vocabulary is most of the cost of a small model, so only the replies are projected onto it.
    before_N_D = torch.cat(
        [hidden_B_T_D[row, len(prompt) - 1 :][: len(reply)] for row, (prompt, reply) in enumerate(batch)]
    )
    token_N = torch.tensor([token for _, reply in batch for token in reply])
    return functional.cross_entropy(model.lm_head(before_N_D), token_N)


def main() -> None:
    job = json.load(sys.stdin)
    torch.manual_seed(0)
    torch.set_num_threads(job["threads"])
    folder = Path(job["checkpoint"])
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model: Any = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    trained = model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    optimizer = torch.optim.Adam(trained.parameters(), betas=(0.9, 0.95), fused=True)

    examples = [encode(tokenizer, **example) for example in job["examples"]]
    batches = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / WARM_UP, 1 - step / len(batches))
        loss = loss_of(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()
        if step % 10 == 0:
            print(f"Step {step} of {len(batches)}: loss {loss.item():.3f}", file=sys.stderr)

    weights = {f"model.{name}": tensor.bfloat16() for name, tensor in model.model.state_dict().items()}
    save_file(weights, folder / "model.safetensors")


if __name__ == "__main__":
    main()
