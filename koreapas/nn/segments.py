"""Reductions over groups of a flat tensor of numbers or vectors.

`index` gives each value's group, and `count` the groups. A group with no value gets zeros.
"""

from torch import Tensor


def _beside(index: Tensor, values: Tensor) -> Tensor:
    return index if values.ndim == 1 else index[:, None]


def segment_sum(values: Tensor, index: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, *values.shape[1:]).index_add(0, index, values)


def segment_mean(values: Tensor, index: Tensor, count: int) -> Tensor:
    sizes = segment_sum(values.new_ones(index.shape), index, count).clamp(min=1)
    return segment_sum(values, index, count) / _beside(sizes, values)


def segment_max(values: Tensor, index: Tensor, count: int) -> Tensor:
    spread = _beside(index, values).expand_as(values)
    return values.new_zeros(count, *values.shape[1:]).scatter_reduce(0, spread, values, "amax", include_self=False)


def segment_logsumexp(values: Tensor, index: Tensor, count: int) -> Tensor:
    top = segment_max(values.detach(), index, count)
    return segment_sum((values - top[index]).exp(), index, count).log() + top


def segment_log_softmax(values: Tensor, index: Tensor, count: int) -> Tensor:
    return values - segment_logsumexp(values, index, count)[index]
