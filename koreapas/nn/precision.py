"""Choosing the precision from the hardware."""

import torch


def bf16_is_fast(device_type: str) -> bool:
    """With native instructions bf16 is about twice as fast as fp32; emulated, it is several times slower."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and (torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())
