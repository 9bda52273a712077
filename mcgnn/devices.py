"""What the hardware can do."""

import ctypes
import logging
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import TypeVar

import torch

# oneDNN and torch each keep a compiled kernel for the last 1,024 shapes, at half a megabyte or more apiece. Sentences
# come in too many lengths for that to pay.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "128")

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() and not gpu_problem() else "cpu")


@cache
def gpu_problem() -> str:
    """Why the GPU that torch finds is passed over, if it is. A card too old for this torch fails only in use."""
    if not torch.cuda.is_available():
        return ""
    try:
        square = torch.ones(8, 8, device="cuda")
        (square @ square).sum().item()
    except torch.OutOfMemoryError:
        return ""  # it may have room later, and each piece of work copes with that
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        problem = f"PyTorch {torch.__version__} cannot use this machine's GPU ({cause}), so the CPU does the work."
        logger.warning(problem)
        return problem
    return ""


def place(module: torch.nn.Module) -> torch.device:
    """Move it to the best device that has room for it."""
    try:
        module.to(device := best_device())
    except torch.OutOfMemoryError:
        return retreat(module)
    return device


def retreat(module: torch.nn.Module) -> torch.device:
    logger.warning("The GPU has too little free memory, so the CPU does the work.")
    module.to(device := torch.device("cpu"))
    torch.cuda.empty_cache()
    return device


def halving(work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item]) -> list[_Result]:
    """`work(items)`, in ever smaller parts while the GPU runs out of memory. It gives up at one item."""
    try:
        return work(items)
    except torch.OutOfMemoryError:
        if len(items) == 1:
            raise
    # Outside the handler, whose traceback keeps the failed batch's tensors alive.
    torch.cuda.empty_cache()
    half = len(items) // 2
    return halving(work, items[:half]) + halving(work, items[half:])


def fitted(
    module: torch.nn.Module, work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item]
) -> list[_Result]:
    """As `halving`, but where one item does not fit, `module` moves to the CPU. `work` must follow it there."""
    try:
        return halving(work, items)
    except torch.OutOfMemoryError:
        retreat(module)
    return work(items)


def has_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is native. Where it is emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def mixed_precision(device: torch.device, wanted: bool) -> AbstractContextManager[object]:
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and has_bfloat16(device))


@contextmanager
def one_thread(wanted: bool) -> Iterator[None]:
    """For when other work has the cores, where torch's threads would only spin as they wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1 if wanted else threads)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def release_memory() -> None:
    """Give freed memory back to the system. Tensors of ever-changing sizes leave gigabytes of holes in glibc's heap."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
