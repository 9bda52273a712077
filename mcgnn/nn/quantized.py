"""BERT's layers in eight-bit arithmetic, run by ONNX Runtime on x86 and Arm processors.

The graph is written from the weights in memory, so a saved model needs no second copy of them.
"""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

from mcgnn.nn.bert import Bert, Layer, Residual

# The official builds report to Microsoft, unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()

# An x86 processor without VNNI adds two products in 16 bits, and 2 · 255 · 64 just fits. Others could take 127, but
# this way every processor computes with the same weights.
_LARGEST_WEIGHT = 64
_SAMPLE = 48  # pieces
_FUSED = "com.microsoft"

States = dict[int, Tensor]  # by the number of layers passed


class Int8Layers:
    """The lowest `max(depths)` layers, with the weights that they have now.

    Each sequence is a call of its own, so nothing depends on its neighbours, and no work goes to padding. Each core
    takes whole sequences, which wastes less than sharing every product, and leaves Python free meanwhile.
    """

    @torch.no_grad()
    def __init__(self, bert: Bert, pieces: Tensor, depths: Iterable[int]) -> None:
        """`pieces`, [n, width], are the vectors of `sample_ids`."""
        self.depths = sorted(set(depths))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for each length
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is written fused
        training = bert.training
        try:
            with torch.autocast("cpu", enabled=False):
                sample = bert.eval().embeddings(pieces, torch.zeros(len(pieces), dtype=torch.long))
                model = _model(bert.layers, sample, self.depths)
        finally:
            bert.train(training)
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self._pool = ThreadPoolExecutor(torch.get_num_threads(), "int8")

    def submit(self, x: Tensor) -> Future[States]:
        """Begin on one sequence's embeddings, [pieces, width]."""
        return self._pool.submit(self._run, x.float()[None].numpy())

    def _run(self, x: Any) -> States:
        states = self._session.run(None, {"x": x})
        return {depth: torch.from_numpy(own[0]) for depth, own in zip(self.depths, states, strict=True)}


def sample_ids(vocabulary: int) -> Tensor:
    """Any pieces will do to show which dimensions of the states run large."""
    return torch.linspace(0, vocabulary - 1, _SAMPLE).long()


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        """Returns the name of the result. An input is such a name, a constant, or "" for one that is left out."""
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"node{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def _constant(self, values: Tensor) -> str:
        self.constants.append(numpy_helper.from_array(values.detach().numpy(), f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def product(self, x: str, weight: Tensor, bias: Tensor | str = "") -> str:
        """Each output has its own scale for its weights. `x` gets one scale, from its range."""
        scales = torch.maximum(weight.amax(1), -weight.amin(1)).clamp(min=1e-8) / _LARGEST_WEIGHT
        rounded = (weight / scales[:, None]).round_().to(torch.int8).T.contiguous()
        return self.add("DynamicQuantizeMatMul", x, rounded, scales, "", bias, domain=_FUSED)

    def smoothed_products(self, x: str, sample: Tensor, linears: Iterable[nn.Module]) -> list[str]:
        """A few dimensions of the states are tens of times as large as the rest, and would use up the 256 steps.

        So each dimension's mean moves into the bias, and the root of its spread into the weights (after SmoothQuant,
        Xiao et al. 2023). That halves the error in XLM-RoBERTa's states.
        """
        mean, spread = sample.mean(0), sample.std(0).clamp(min=1e-4).sqrt()
        x = self.add("Mul", self.add("Sub", x, mean), 1 / spread)
        weights = [(linear.get_parameter("weight"), linear.get_parameter("bias")) for linear in linears]
        return [self.product(x, weight * spread, bias + weight @ mean) for weight, bias in weights]

    def residual(self, product: str, x: str, block: Residual) -> str:
        norm = block.LayerNorm
        total = self.add("Add", self.add("Add", product, block.dense.bias), x)  # faster than SkipLayerNormalization
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)


def _model(layers: Sequence[Layer], sample: Tensor, depths: Sequence[int]) -> bytes:
    graph, states, width = _Graph(), ["x"], sample.shape[1]
    for layer in layers[: max(depths)]:
        attention = layer.attention
        parts = graph.smoothed_products(states[-1], sample, attention.self.values())
        h = graph.add("MultiHeadAttention", *parts, num_heads=attention.heads, domain=_FUSED)
        x = graph.residual(graph.product(h, attention.output.dense.weight), states[-1], attention.output)
        sample = attention(sample, torch.ones(1, len(sample), dtype=torch.bool))

        h = graph.add("Gelu", *graph.smoothed_products(x, sample, layer.intermediate.values()))
        # Here a few pieces are far larger than the rest, so each is brought to the same size first.
        sizes = graph.add("Max", graph.add("ReduceMax", h, torch.tensor([-1])), torch.tensor(1.0))
        h = graph.add("Mul", graph.product(graph.add("Div", h, sizes), layer.output.dense.weight), sizes)
        states.append(graph.residual(h, x, layer.output))
        sample = layer.feed_forward(sample)
    source, *outputs = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "pieces", width])
        for name in ("x", *(graph.add("Identity", states[depth]) for depth in depths))
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "layers", [source], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_FUSED, 1)],
        ir_version=10,
    )
    return bytes(model.SerializeToString())
