"""Eight-bit arithmetic for an encoder that only predicts, on x86 processors."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface

from mcgnn.nn.encoder import Encoder

_UNPADDED = "mcgnn_unpadded"
_ZERO = 128  # inputs are unsigned bytes, for which alone every processor has a fast kernel


def has_int8() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx2") and torch.backends.mkldnn.is_available())  # type: ignore[no-untyped-call]


def quantize(encoder: Encoder) -> None:
    encoder.transformer.set_attn_implementation(_UNPADDED)
    for module in list(encoder.transformer.modules()):
        for name, child in module.named_children():
            if type(child) is nn.Linear:
                setattr(module, name, Int8Linear(child))


class Int8Linear(nn.Module):
    """Each row of the weights and each input vector has its own scale, so no input depends on its neighbours."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        capabilities = torch.cpu.get_capabilities()
        # Without VNNI, two products are summed in 16 bits, which overflows unless the weights give up a bit.
        largest = 127 if capabilities.get("avx512_vnni") or capabilities.get("avx_vnni") else 63
        weight = linear.weight.detach()
        self._scales = weight.abs().amax(1).clamp(min=1e-8) / largest
        rounded = (weight / self._scales[:, None]).round_()
        self._packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._offset = -_ZERO * rounded.sum(1) * self._scales
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, x: Tensor) -> Tensor:
        rows = x.reshape(-1, x.shape[-1])
        scale = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-8) / 127
        rounded = (rows / scale).add_(_ZERO + 0.5).to(torch.int16).to(torch.uint8)  # the direct cast is not vectorised
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded,
            1.0,
            0,
            self._packed,
            self._scales,
            self._zeros,
            self._offset,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        return torch.addcmul(self._bias, product, scale, out=product).view(*x.shape[:-1], -1)


def _unpadded_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, scaling: float | None = None, **_: Any
) -> tuple[Tensor, None]:
    """Attend one row at a time. Padding would change the last bit of a sum, and rounding to a byte magnifies that."""
    result = torch.zeros_like(query.transpose(1, 2), memory_format=torch.contiguous_format)
    for row, length in enumerate(mask.sum(1).tolist()):
        q, k, v = (tensor[row, None, :, :length] for tensor in (query, key, value))
        result[row, :length] = functional.scaled_dot_product_attention(q, k, v, scale=scaling)[0].transpose(0, 1)
    return result, None


AttentionInterface.register(_UNPADDED, _unpadded_attention)
AttentionMaskInterface.register(_UNPADDED, lambda attention_mask, **_: attention_mask)
