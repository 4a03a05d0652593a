"""Optimiser steps of fine-tuning and of pretraining, against transformers' TAPAS. On a GPU if there is one."""

import argparse
import tempfile

from peer import compare, frame_of, real_examples, save_checkpoint


def stepper(network, loss_of, batches, is_tuned):
    """A round is its batches' steps."""
    import torch

    from koreapas.nn.hardware import bf16_is_fast

    device = "cuda" if torch.cuda.is_available() else "cpu"
    optimizer = torch.optim.AdamW(network.to(device).train().parameters(), 1e-5, fused=is_tuned or None)

    def work(number):
        for examples in batches[number]:
            with torch.autocast(device, torch.bfloat16, enabled=is_tuned and bf16_is_fast(device)):
                loss = loss_of(examples)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        assert loss.isfinite()  # also waits for the device
        return sum(map(len, batches[number]))

    return work


def in_rounds(examples, options):
    stream = (examples[n % len(examples)] for n in range(10**9))
    return [
        [[next(stream) for _ in range(options.batch)] for _ in range(options.steps)] for _ in range(1 + options.rounds)
    ]


def ours(folder, pretrains, options):
    import time

    import numpy as np
    import torch
    from lightning.fabric.utilities.throughput import get_available_flops

    from koreapas.encoding.batch import collate, within_budget
    from koreapas.encoding.indexed_table import IndexedTable
    from koreapas.encoding.labels import find_label
    from koreapas.encoding.masking import Masker
    from koreapas.loading.backbone import BackboneSettings, read_backbone, start_network
    from koreapas.systems.blueprint import Origin
    from koreapas.systems.registry import configure
    from lightning_modules.throughput import training_flops

    configured = configure({"kind": "mlm" if pretrains else "granularity"}, {})
    blueprint, network = start_network(read_backbone(folder), BackboneSettings(folder), configured, Origin())
    layout, rng = blueprint.layout, np.random.default_rng(0)

    def encode(example):
        encoded = layout.encode(example.question, IndexedTable(example.table)).with_answer(*find_label(example).cell)
        encoded = encoded.keep_windows(encoded.answer_windows()[:1])
        return Masker(layout.vocabulary).mask(encoded, example.question, rng) if pretrains else encoded

    def loss_of(examples):
        pieces = within_budget(examples, 10**9)
        return sum(network.loss(network.to_device(collate(piece))) for piece in pieces) / len(examples)

    batches = [[[*map(encode, batch)] for batch in some] for some in in_rounds(real_examples(), options)]
    work = stepper(network, loss_of, batches, is_tuned=True)
    if not torch.cuda.is_available():
        return work
    network.encoder.compile_layers()

    def work_and_report(number):
        started, count = time.perf_counter(), work(number)
        print(f"  round {number}: {flops[number] / (time.perf_counter() - started) / peak:.0%} of the peak FLOP/s")
        return count

    peak = get_available_flops(torch.device("cuda"), torch.bfloat16) or np.nan
    flops = [sum(training_flops(blueprint.encoder, collate(batch)) for batch in some) for some in batches]
    return work_and_report


def theirs(folder, pretrains, options, is_tuned):
    """As documented: fp32, padded to 512, encoded in the loop. At its best: bf16, padded by batch, encoded before."""
    import torch
    import transformers

    from koreapas.encoding.labels import find_label

    transformers.logging.set_verbosity_error()
    tokenizer = transformers.TapasTokenizer.from_pretrained(folder)
    model = (transformers.TapasForMaskedLM if pretrains else transformers.TapasForQuestionAnswering).from_pretrained(
        folder
    )

    def encode(example):
        inputs = tokenizer(
            table=frame_of(example.table), queries=example.question, truncation=True, return_tensors="pt"
        )
        ids, types = inputs["input_ids"][0], inputs["token_type_ids"][0]
        row, column = find_label(example).cell
        labels = ((types[:, 2] == row + 1) & (types[:, 1] == column + 1)).long()
        if pretrains:
            chosen = torch.rand(len(ids)) < 0.15
            ids, labels = ids.masked_fill(chosen, tokenizer.mask_token_id), ids.masked_fill(~chosen, -100)
        return {"input_ids": ids, "token_type_ids": types, "attention_mask": torch.ones_like(ids), "labels": labels}

    def loss_of(examples):
        examples = examples if is_tuned else [*map(encode, examples)]
        length = max(len(one["input_ids"]) for one in examples) if is_tuned else 512
        batch = {}
        for name, first in examples[0].items():
            batch[name] = first.new_full(
                (len(examples), length, *first.shape[1:]), -100 * (pretrains and name == "labels")
            )
            for line, one in zip(batch[name], examples):
                line[: len(one[name])] = one[name]
        return model(**{name: tensor.to(model.device) for name, tensor in batch.items()}).loss

    batches = in_rounds(real_examples(), options)
    if is_tuned:
        batches = [[[*map(encode, batch)] for batch in some] for some in batches]
    return stepper(model, loss_of, batches, is_tuned)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="small", choices=["small", "base"])
    for name, default in {"batch": 8, "steps": 2, "rounds": 4}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        save_checkpoint(folder, options.size)
        for title, pretrains in {"Fine-tuning": False, "Pretraining": True}.items():
            peers = {
                name: (theirs, folder, pretrains, options, name == "its best") for name in ("as documented", "its best")
            }
            compare(title, {"ours": (ours, folder, pretrains, options)}, peers, options.rounds)
