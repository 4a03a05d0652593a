"""Table 5: how well a model restores masked tokens in each region of its input."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from tqdm import tqdm

from koreapas.encoding.batch import collate, within_budget
from koreapas.encoding.encoded import Encoded
from koreapas.encoding.indexed_table import IndexedTable
from koreapas.encoding.masking import REGIONS, Masker, Region
from koreapas.encoding.table_layout import TableLayout
from koreapas.errors import KoreapasError
from koreapas.loading.backbone import BackboneSettings, read_backbone, start_network
from koreapas.loading.model import BATCH_TOKENS
from koreapas.nn.hardware import bf16_is_fast
from koreapas.systems.blueprint import Origin
from koreapas.systems.koreapas.spec import KOREAPAS_PRETRAINING
from koreapas.systems.registry import Configured
from koreapas.systems.system import HeadSettings
from koreapas.tables.table import Table


@torch.no_grad()
def masked_accuracy(model: str, tables: Sequence[Table], seed: int = 0) -> dict[str, dict[str, float]]:
    """For ours or any plain masked language model. Models that share a vocabulary get the same masks."""
    backbone = read_backbone(model)
    if backbone.head != KOREAPAS_PRETRAINING.name:
        raise KoreapasError(f"{model} has no masked language model head; give a pretrained model, not a fine-tuned one")
    configured = Configured(KOREAPAS_PRETRAINING, HeadSettings(), backbone.encoding)
    blueprint, network = start_network(backbone, BackboneSettings(model), configured, Origin())
    # A plain model reads the table as running text: the channels that it never learnt add nothing.
    for name, weight in network.named_parameters():
        if name not in backbone.weights:
            weight.zero_()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network.to(device).eval()
    layout = replace(blueprint.layout, settings=replace(blueprint.layout.settings, title=False))

    results: dict[str, dict[str, float]] = {}
    for region in REGIONS:
        right = total = 0
        windows = _masked_windows(layout, tqdm(tables, f"Masking {region}", leave=False, delay=1), region, seed)
        for group in within_budget(windows, BATCH_TOKENS):
            batch = network.to_device(collate(group))
            with torch.autocast(device, torch.bfloat16, enabled=bf16_is_fast(device)):
                right += int((network(batch)["vocabulary"].argmax(dim=1) == batch.masked_ids).sum())
            total += len(batch.masked_ids)
        results[region] = {"accuracy": 100 * right / max(total, 1), "masked_tokens": total}
    return results


def _masked_windows(layout: TableLayout, tables: Sequence[Table], region: Region, seed: int) -> Iterator[Encoded]:
    masker = Masker(layout.vocabulary)
    for number, table in enumerate(tables):
        encoded = layout.encode(table.heading, IndexedTable(table))
        rng = np.random.default_rng([seed, number])
        for window in range(len(encoded.lengths)):
            yield masker.mask(encoded.keep_windows([window]), table.heading, rng, region)
