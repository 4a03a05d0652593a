"""TaBERT's vertical self-attention, across the rows of a snapshot."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from koreapas.encoding.batch import Batch
from koreapas.nn.config import EncoderConfig
from koreapas.nn.encoder import Layer
from koreapas.nn.segments import segment_mean


class Vertical(nn.Module):
    def __init__(self, config: EncoderConfig) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.vertical_layers))
        for module in self.modules():
            if isinstance(module, nn.Linear):  # as BERT starts, so that a new layer at first changes little
                nn.init.normal_(module.weight, std=0.02)
                nn.init.zeros_(module.bias)

    def forward(self, hidden: Tensor, batch: Batch[Tensor]) -> tuple[Tensor, Tensor]:
        """A state for each token, which any head can read; and one for each column or question token.

        A cell's tokens get the cell's vector. A question's tokens get their mean over the rows.
        """
        item, group, aligned = (batch.extras[name] for name in ("item_of_token", "group_of_item", "aligned"))
        items = segment_mean(hidden, item, group.shape[0])
        for layer in self.layers:
            items = layer(items, partial(_aligned_attention, aligned=aligned))
        pooled = segment_mean(items, group, aligned.shape[0])
        is_cell = batch.extras["group_columns"][group, None] >= 0
        return torch.where(is_cell, items, pooled[group])[item], pooled


def _aligned_attention(qkv: Tensor, aligned: Tensor) -> Tensor:
    """`aligned` is (groups, rows): the items that see each other, with -1 where a table has fewer rows."""
    query, key, value = qkv[aligned].permute(2, 0, 3, 1, 4).unbind()
    attended = scaled_dot_product_attention(query, key, value, attn_mask=(aligned >= 0)[:, None, None])
    # The -1s land on a spare last item.
    spread = attended.new_zeros(qkv.shape[0] + 1, *qkv.shape[2:])
    return spread.index_put((aligned,), attended.transpose(1, 2))[:-1]
