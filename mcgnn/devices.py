"""What the hardware can do."""

import ctypes
import os
import sys
from contextlib import AbstractContextManager

import torch

# oneDNN and torch each keep a compiled kernel for the last 1,024 shapes, at half a megabyte or more apiece. Sentences
# come in too many lengths for that to pay.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "128")


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is native. Where it is emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def mixed_precision(device: torch.device, wanted: bool) -> AbstractContextManager[object]:
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_bfloat16(device))


def release_memory() -> None:
    """Give freed memory back to the system. Tensors of ever-changing sizes leave gigabytes of holes in glibc's heap."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
