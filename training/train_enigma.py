"""Fine-tune Enigma's generator on ArgKP train: from an argument and its topic to the key point.

    python -m training.train_enigma models/enigma

Then pass the folder as `Enigma(references, generator="models/enigma")`.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from tqdm import trange

from kpa_lib.generation import build_prompts
from kpa_lib.methods.enigma import INSTRUCTION, with_topic
from kpa_lib.runtime import seq2seq
from kpa_lib.runtime.backend import device
from kpa_lib.runtime.hub import fingerprint, model_folder
from kpa_lib.sources.datasets import load_argkp

BATCH = 16
LEARNING_RATE = 3e-4


def examples(split: str, base: str) -> pd.DataFrame:
    """A `prompt` and its `target` for each argument and key point that people labelled as a match."""
    arguments, key_points, labels = load_argkp(split)
    targets = key_points[["key_point_id", "text"]].rename(columns={"text": "target"})
    pairs = labels[labels["label"] == 1].merge(arguments, on="premise_id").merge(targets, on="key_point_id")
    inputs = [with_topic(text, topic) for text, topic in zip(pairs["text"], pairs["topic"], strict=True)]
    prompts = build_prompts(pairs["text"].tolist(), inputs, base, INSTRUCTION)
    return pairs.assign(prompt=[prompt for prompt, _ in prompts])


def loss_of(generator: seq2seq.Seq2Seq, pairs: pd.DataFrame) -> torch.Tensor:
    tokenizer = generator.tokenizer
    batch = tokenizer(
        pairs["prompt"].tolist(), text_target=pairs["target"].tolist(), padding=True, return_tensors="pt"
    )
    batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
    return generator.torch_model(**batch.to(device())).loss


@torch.no_grad()
def held_out_loss(generator: seq2seq.Seq2Seq, pairs: pd.DataFrame) -> float:
    generator.torch_model.eval()
    starts = range(0, len(pairs), BATCH)
    return float(np.mean([loss_of(generator, pairs[start : start + BATCH]).item() for start in starts]))


def train(output: Path, base: str, steps: int | None) -> None:
    torch.manual_seed(0)
    generator = seq2seq.Seq2Seq(base, fingerprint(model_folder(base)), "cpu")
    pairs, dev = examples("train", base), examples("dev", base).sample(4 * BATCH, random_state=0)
    steps = steps or len(pairs) // BATCH
    before = held_out_loss(generator, dev)

    model = generator.torch_model.train()
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    order = np.resize(np.random.default_rng(0).permutation(len(pairs)), (steps, BATCH))
    for step in trange(steps, desc="Training", mininterval=10):
        loss_of(generator, pairs.iloc[order[step]]).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    after = held_out_loss(generator, dev)
    model.save_pretrained(output)
    generator.tokenizer.save_pretrained(output)
    print(f"Loss on {len(dev)} ArgKP dev pairs: {before:.2f} before, {after:.2f} after {steps} steps.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("output", type=Path, help="the folder to write the model to")
    parser.add_argument("--base", default="google/flan-t5-small", help="the model to start from")
    parser.add_argument("--steps", type=int, help=f"batches of {BATCH} pairs (default: one pass)")
    options = parser.parse_args()
    train(options.output, options.base, options.steps)
