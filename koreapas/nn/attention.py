"""Attention within each sequence of a packed batch."""

import torch
from torch import Tensor
from torch.nn.attention.varlen import varlen_attn
from torch.nn.functional import scaled_dot_product_attention

from koreapas.nn.hardware import cpu_has, has_flash_attention


def packed_attention(qkv: Tensor, lengths: tuple[int, ...], offsets: Tensor) -> Tensor:
    """(tokens, 3, heads, head size) to (tokens, heads, head size). The fused kernels have no dropout."""
    if qkv.is_cuda and qkv.dtype == torch.bfloat16 and has_flash_attention(qkv.device):
        query, key, value = qkv.unbind(1)
        attended = varlen_attn(query, key, value, offsets, offsets, max(lengths), max(lengths))
        assert isinstance(attended, Tensor)
        return attended
    # One call for each sequence: a mask over the whole batch would cost the square of its length.
    return torch.cat([_sequence_attention(sequence) for sequence in qkv.split(lengths)])


def _sequence_attention(qkv: Tensor) -> Tensor:
    attend = _plain_attention if _fused_backward_is_slow(qkv) else scaled_dot_product_attention
    return attend(*qkv[None].permute(2, 0, 3, 1, 4).unbind()).squeeze(0).transpose(0, 1)


def _fused_backward_is_slow(qkv: Tensor) -> bool:
    """On a CPU without AMX, the fused kernel's bf16 backward pass takes twice as long as plain products."""
    return qkv.requires_grad and qkv.is_cpu and qkv.dtype == torch.bfloat16 and not cpu_has("amx_tile")


def _plain_attention(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    return (query * query.shape[-1] ** -0.5 @ key.mT).softmax(dim=-1) @ value
