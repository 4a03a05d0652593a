"""Reductions over groups of a flat tensor. `index` gives each value's group, and `count` the groups."""

import torch
from torch import Tensor


def segment_sum(values: Tensor, index: Tensor, count: int) -> Tensor:
    return values.new_zeros(count).index_add(0, index, values)


def segment_mean(values: Tensor, index: Tensor, count: int) -> Tensor:
    return segment_sum(values, index, count) / segment_sum(torch.ones_like(values), index, count)


def segment_max(values: Tensor, index: Tensor, count: int) -> Tensor:
    return values.new_zeros(count).scatter_reduce(0, index, values, "amax", include_self=False)


def segment_logsumexp(values: Tensor, index: Tensor, count: int) -> Tensor:
    top = segment_max(values.detach(), index, count)
    return segment_sum((values - top[index]).exp(), index, count).log() + top


def segment_log_softmax(values: Tensor, index: Tensor, count: int) -> Tensor:
    return values - segment_logsumexp(values, index, count)[index]
