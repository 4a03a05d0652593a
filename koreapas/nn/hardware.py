"""What this processor and this build of torch can do."""

import importlib.util

import torch

FLASH_CAPABILITY = (8, 0)  # Ampere
TRITON_CAPABILITY = (7, 0)  # Volta


def cpu_has(instructions: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(instructions))


def bf16_is_fast(device_type: str) -> bool:
    """With native instructions bf16 is about twice as fast as fp32; emulated, it is several times slower."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device_type == "cpu" and (cpu_has("avx512_bf16") or cpu_has("amx_tile"))


def has_flash_attention(device: torch.device) -> bool:
    """The CUDA builds for Windows lack the kernel."""
    is_built = torch.backends.cuda.is_flash_attention_available()
    return is_built and torch.cuda.get_device_capability(device) >= FLASH_CAPABILITY


def compiling_pays(device: torch.device) -> bool:
    """On CUDA it needs Triton, which the builds for Windows lack."""
    if device.type != "cuda" or not importlib.util.find_spec("triton"):
        return False
    return torch.cuda.get_device_capability(device) >= TRITON_CAPABILITY
