"""A network as two ONNX graphs: the encoder, which reads one sequence, and all that follows it."""

import logging
import warnings
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from koreapas.encoding.batch import Batch
from koreapas.errors import KoreapasError
from koreapas.loading.blueprints import to_stored
from koreapas.nn.network import Network
from koreapas.storage.model_folder import ENCODER_GRAPH, HEAD_GRAPH, write_folder
from koreapas.systems.blueprint import Blueprint


def _fused_attention(qkv: Tensor) -> Tensor:
    """ONNX Runtime's own operator, which spares the transposes that take a sixth of the time."""
    name, parts = "com.microsoft::MultiHeadAttention", qkv.flatten(2)[None].unbind(2)
    heads: dict[str, Any] = {"num_heads": qkv.shape[2]}
    return torch.onnx.ops.symbolic(name, parts, heads, dtype=qkv.dtype, shape=parts[0].shape, version=1)[0]


class _EncoderGraph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.encoder = network.encoder

    def forward(self, token_ids: Tensor, positions: Tensor, channels: Tensor) -> Tensor:
        hidden = self.encoder.embeddings(SimpleNamespace(token_ids=token_ids, positions=positions, channels=channels))
        for layer in self.encoder.layers:
            hidden = layer(hidden, _fused_attention)
        return hidden


class _HeadGraph(nn.Module):
    def __init__(self, network: Network, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, hidden: Tensor, arrays: list[Tensor]) -> tuple[Tensor, ...]:
        batch = Batch.from_arrays(dict(zip(self.names, arrays)))
        return tuple(self.network.read_out(hidden, replace(batch, examples=batch.first_tokens.shape[0])).values())


def write_onnx(folder: Path, blueprint: Blueprint, network: Network, sample: Batch[np.ndarray], int8: bool) -> None:
    """`sample` must have several of everything, or a size of one would be taken as fixed."""
    folder.mkdir(exist_ok=True)
    arrays = {name: tensor.clone() for name, tensor in network.to_device(sample).arrays().items()}
    tokens = {name: arrays[name][: sample.lengths[0]] for name in ("token_ids", "positions", "channels")}
    free = {0: torch.export.Dim.AUTO}
    with torch.no_grad():
        hidden = network.encoder(network.to_device(sample))
        outputs = [*network.read_out(hidden, network.to_device(sample))]
    _export(_EncoderGraph(network), [*tokens.values()], [free] * 3, [*tokens], ["hidden"], folder / ENCODER_GRAPH)
    head, inputs, shapes = _HeadGraph(network, [*arrays]), [hidden, [*arrays.values()]], [free, [free] * len(arrays)]
    _export(head, inputs, shapes, ["hidden", *arrays], [f"output/{name}" for name in outputs], folder / HEAD_GRAPH)
    if int8:
        _quantise(folder / ENCODER_GRAPH)
    write_folder(folder, to_stored(blueprint))


def _export(graph: nn.Module, inputs: list, shapes: list, names: list[str], outputs: list[str], path: Path) -> None:
    logging.disable(logging.WARNING)  # the exporter reports each library that is absent and each name that it merges
    try:
        with warnings.catch_warnings(action="ignore"), torch.no_grad():
            program: Any = torch.onnx.export(
                graph.eval(),
                tuple(inputs),
                dynamic_shapes=tuple(shapes),
                input_names=names,
                output_names=outputs,
                verbose=False,
            )
        for node in program.model.graph:
            node.metadata_props.clear()  # stack traces, with the paths of this machine
        program.save(path, external_data=False)
    except ImportError as error:
        raise KoreapasError("exporting needs more packages; install koreapas with the extra [onnx]") from error
    finally:
        logging.disable(logging.NOTSET)


def _quantise(path: Path) -> None:
    """The layers' weights and the word embeddings. The head and the small channel embeddings stay as they are."""
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    model = onnx.load(path)
    del model.graph.value_info[:]  # the quantiser transposes weights, and then trips over their old shapes
    nodes = [node.name for node in model.graph.node if node.op_type in ("MatMul", "Gemm") or "words" in node.input[0]]
    logging.disable(logging.WARNING)
    try:
        # Seven bits, since the 8-bit products of CPUs without VNNI can overflow.
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},  # it cannot infer the fused attention's
            nodes_to_quantize=nodes + [f"{name}_MatMul" for name in nodes],
        )
    finally:
        logging.disable(logging.NOTSET)
