"""Running us and transformers' TAPAS side by side: one process each, taking turns, with one size and vocabulary."""

import json
import multiprocessing
import re
import statistics
import time
from pathlib import Path

from support import DATA, spread

SIZES = {
    "small": {"hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12, "intermediate_size": 1536},
    "base": {},
}
VOCABULARY_SIZE = 32_000  # as KLUE's


def save_checkpoint(folder, size="small"):
    """A random TAPAS. Its vocabulary is multilingual BERT's Hangul, and then its commonest ASCII tokens."""
    import torch
    import transformers

    ids = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-multilingual-cased").get_vocab()
    tokens = sorted(ids, key=ids.get)
    korean = [token for token in tokens if "가" <= token[-1] <= "힣"]
    english = sorted((token for token in tokens if token.isascii()), key=lambda token: len(token.lstrip("#")) > 1)
    tokens = ["[PAD]", "[EMPTY]", *korean, *(token for token in english if token != "[PAD]")][:VOCABULARY_SIZE]
    torch.manual_seed(0)
    config = transformers.TapasConfig(vocab_size=len(tokens), **SIZES[size])
    transformers.TapasForQuestionAnswering(config).save_pretrained(folder)
    Path(folder, "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    settings = {"tokenizer_class": "TapasTokenizer", "do_lower_case": False, "model_max_length": 512}
    Path(folder, "tokenizer_config.json").write_text(json.dumps(settings))


def real_examples():
    """One question for each table, so that no side gains by remembering a table."""
    import random

    from koreapas.datasets.korwikitq import TRAIN_FILE, read_korwikitq
    from koreapas.encoding.labels import find_label

    examples = {str(one.table.rows): one for one in read_korwikitq(DATA / "korwikitq" / TRAIN_FILE)}
    usable = [one for one in examples.values() if find_label(one).cell and len(str(one.table.rows)) < 900]
    return random.Random(0).sample(usable, len(usable))


def frame_of(table):
    import pandas as pd

    return pd.DataFrame(table.rows, columns=[f"{name}{' ' * n}" for n, name in enumerate(table.header)], dtype=object)


def _serve(pipe, prepare, arguments):
    work = prepare(*arguments)
    pipe.send(None)
    while (number := pipe.recv()) is not None:
        started = time.perf_counter()
        count = work(number)
        rate = count / (time.perf_counter() - started)
        # Not getrusage, whose peak is inherited from the parent.
        pipe.send((rate, int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**20))


def compare(title, ours, peers, rounds=5):
    """Each side is a name and (prepare, *arguments). `prepare` returns work(round), which returns its examples.

    Round 0 warms up. A ratio is the median over the rounds, with the least and the greatest.
    """
    context, pipes, processes = multiprocessing.get_context("spawn"), {}, []
    for name, (prepare, *arguments) in (ours | peers).items():
        pipes[name], theirs = context.Pipe()
        processes.append(context.Process(target=_serve, args=(theirs, prepare, arguments), daemon=True))
        processes[-1].start()
        theirs.close()
    for pipe in pipes.values():
        pipe.recv()
    results = {name: [] for name in pipes}
    for number in range(1 + rounds):
        for name, pipe in pipes.items():
            pipe.send(number)
            results[name].append(pipe.recv())
    rates = {name: [rate for rate, _ in found[1:]] for name, found in results.items()}
    print(title)
    for name, pipe in pipes.items():
        pipe.send(None)
        line = f"  {name}: {statistics.median(rates[name]):.2f} a second, {results[name][-1][1]:.2f} GiB"
        for peer in peers if name in ours else ():
            ratios = [one / other for one, other in zip(rates[name], rates[peer])]
            line += f"; {spread(ratios)} times {peer}"
        print(line, flush=True)
    for process in processes:
        process.join()
