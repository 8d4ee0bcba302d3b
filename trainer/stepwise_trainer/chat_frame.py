"""The tokens that a language model expects around a user's text, and those that end its reply."""

from typing import Any

SLOT = "STEPWISE_USER_TEXT"


def frame(tokenizer: Any) -> dict[str, list[int]]:
    if tokenizer.chat_template:
        turn = [{"role": "user", "content": SLOT}]
        # A model that can think aloud would spend a short reply on that.
        text = tokenizer.apply_chat_template(
            turn, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
    else:
        text = f"{tokenizer.bos_token or ''}{SLOT}\n\n"
    before, after = (tokenizer.encode(part, add_special_tokens=False) for part in text.split(SLOT))
    return {"before": before, "after": after}


def stop_tokens(tokenizer: Any, generation_config: Any) -> list[int]:
    configured = generation_config.eos_token_id
    ids = [tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])]
    return [token for token in dict.fromkeys(ids) if token is not None]
