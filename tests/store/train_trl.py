"""Made trl-prm/: a small model that TRL's PRMTrainer trained, and its scores on TRL's own ids.

The locked TRL no longer has that trainer. Run this with trl==1.12.0.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from datasets import Dataset
from tiny import PROBLEM, STEPS, byte_level, sizes
from transformers import Qwen2Config, Qwen2ForTokenClassification
from trl.experimental.prm import PRMConfig, PRMTrainer

SEPARATOR = "\n\n"

torch.manual_seed(0)
tokenizer = byte_level(["<s>", "<pad>"], bos_token="<s>", eos_token="<pad>", pad_token="<pad>")
model = Qwen2ForTokenClassification(Qwen2Config(**sizes(tokenizer), num_labels=2))
row = {"prompt": PROBLEM, "completions": STEPS, "labels": [True, False, True]}
with TemporaryDirectory() as scratch:
    settings = PRMConfig(
        scratch, step_separator=SEPARATOR, max_steps=16, learning_rate=0.003, use_cpu=True, bf16=False
    )
    rows = Dataset.from_list([row] * 8)
    trainer = PRMTrainer(model, settings, train_dataset=rows, processing_class=tokenizer)
    trainer.train()

folder = Path(__file__).with_name("trl-prm")
model.eval().save_pretrained(folder)
tokenizer.save_pretrained(folder)
seen = trainer.train_dataset[0]
chances = model(torch.tensor([seen["input_ids"]])).logits[0].softmax(-1)[:, 1]
(folder / "scores.json").write_text(json.dumps(chances[torch.tensor(seen["labels"]) >= 0].tolist()))
