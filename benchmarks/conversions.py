"`blame` across runtimes: how often a fault that was planted in one layer of a conversion is ranked first."
import logging
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import nn

from fastermodels import blame
from fastermodels.demo.fashion import FashionImages, fashion_model
from fastermodels.demo.tflite import to_tflite
from fastermodels.demo.variants import to_onnx

from .measure import Figure


@dataclass(frozen=True)
class Fault:
    "What is wrong with the convolution `layer` of the embedded model, in a float or an `int8` conversion."
    kind: str
    int8: bool
    layer: str
    strength: float  # from 0 to 1

    @property
    def coarser(self) -> float: return 15 + 25 * self.strength

    @property
    def norm(self) -> str: return self.layer.replace('conv', 'bn') if 'conv' in self.layer else f'{self.layer[:-1]}1'

    def planted(self, model: nn.Module) -> nn.Module:
        "The model to convert. In int8, the epsilon must be large to rise above the rounding."
        model = deepcopy(model)
        conv: Any = model.get_submodule(self.layer)
        norm: Any = model.get_submodule(self.norm)
        if self.kind == 'epsilon': norm.eps = float(norm.running_var.median()) * (0.5 + self.strength) if self.int8 else 1e-3
        if self.kind == 'padding':
            conv.padding = (0, 0)
            conv.register_forward_pre_hook(lambda _, args: nn.functional.pad(args[0], (0, 2, 0, 2)))
        return model


def _faults(model: nn.Module, kinds: list[tuple[str, bool]]) -> Iterator[Fault]:
    convs = {name: module for name, module in model.named_modules() if isinstance(module, nn.Conv2d)}
    for seed in range(20):
        rng, (kind, int8) = np.random.default_rng(seed), kinds[seed % len(kinds)]
        layers = [name for name, conv in convs.items() if kind != 'padding' or conv.padding[0]]
        yield Fault(kind, int8, str(rng.choice(layers)), rng.random())


def _calibration() -> np.ndarray: return FashionImages('calibration').tensors[0][:128].numpy()


def _onnx(model: nn.Module, fault: Fault, folder: Path) -> Any:
    import onnx
    from onnxruntime import quantization as ort
    path = to_onnx(fault.planted(model), folder/'float.onnx')
    if not fault.int8: return path

    def quantized(overrides: dict[str, Any]) -> Path:
        batches = iter([{'image': _calibration()}])
        reader = type('Reader', (ort.CalibrationDataReader,), {'get_next': lambda _: next(batches, None)})()
        ort.quantize_static(path, folder/'int8.onnx', reader, activation_type=ort.QuantType.QUInt8, per_channel=True, reduce_range=True,
                            extra_options={'TensorQuantOverrides': overrides})
        return folder/'int8.onnx'

    if fault.kind != 'scale': return quantized({})
    nodes = onnx.load(path).graph.node
    convs = [name for name, module in model.named_modules() if isinstance(module, nn.Conv2d)]
    tensors = [[node for node in nodes if node.op_type == 'Conv'][convs.index(fault.layer)].output[0]]
    tensors += [node.output[0] for node in nodes if node.op_type == 'Relu' and tensors[0] in node.input]
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(quantized({})).graph.initializer}
    scale = np.array(stored[f'{tensors[-1]}_scale'] * fault.coarser, np.float32)
    return quantized(dict.fromkeys(tensors, [{'scale': scale, 'zero_point': stored[f'{tensors[-1]}_zero_point']}]))


def _openvino(model: nn.Module, fault: Fault, folder: Path) -> Any:
    from fastermodels.runtimes.openvino.graph import ops, ov
    graph = ov.convert_model(fault.planted(model), example_input=torch.zeros(2, 1, 28, 28), input=[-1, 1, 28, 28])
    if not fault.int8: return graph
    import nncf
    nncf.set_log_level(logging.ERROR)
    graph = nncf.quantize(graph, nncf.Dataset([_calibration()]), subset_size=1)
    if fault.kind != 'scale': return graph
    node, = (one for one in graph.get_ops() if one.get_type_name() == 'Add' and f'.{fault.norm}/' in one.friendly_name)
    while node.get_type_name() != 'FakeQuantize': node = next(iter(node.output(0).get_target_inputs())).get_node()
    for slot in node.inputs()[1:]:
        slot.replace_source_output(ops.constant(np.float32(slot.get_source_output().node.data * fault.coarser)).output(0))
    return graph


def _litert(model: Any, fault: Fault, folder: Path) -> Any:
    from fastermodels.runtimes.litert.files import LiteFile, name_of, packed
    source: Any = model if fault.kind == 'padding' else fault.planted(model)
    file = LiteFile(to_tflite(source, folder/'model.tflite', 'float32' if fault.int8 else None).read_bytes())
    tensors, name = {name_of(tensor): tensor for tensor in file.graph.tensors}, fault.layer.removesuffix('.0')

    def store(tensor: Any, values: np.ndarray) -> None:
        tensor.buffer = len(file.model.buffers)
        file.model.buffers.append(type(file.model.buffers[0])(data=np.frombuffer(values.astype(np.int32).tobytes(), np.uint8)))

    if fault.kind == 'padding': store(tensors[f'{name}/widths'], np.array([[0, 0], [0, 2], [0, 2], [0, 0]]))
    coarse = [tensors[name]] if fault.kind == 'scale' else []
    for operator in file.graph.operators:  # a padding keeps its input's scale, and a bias has that of the input times the weights'
        if file.graph.tensors[operator.inputs[0]] not in coarse: continue
        if file.operator_name(operator) == 'PAD': coarse.append(file.graph.tensors[operator.outputs[0]])
        if file.operator_name(operator) == 'CONV_2D':
            coarse.append(bias := file.graph.tensors[operator.inputs[2]])
            store(bias, np.rint(file.data(bias).view(np.int32) / fault.coarser))
    for tensor in coarse: tensor.quantization.scale = tensor.quantization.scale * np.float32(fault.coarser)
    (folder/'model.tflite').write_bytes(packed(file.model, {}))
    return folder/'model.tflite'


def _found_first(pair: str, reference: Any, convert: Callable[..., Any], kinds: list[tuple[str, bool]], folder: Path) -> Figure:
    model, images = fashion_model(), FashionImages().tensors[0][:32]
    found, unmatched = Counter[str](), 0
    for fault in _faults(model, kinds):
        result = blame(reference, convert(model, fault, folder), [images])
        worst = next(layer for layer in result.layers if [layer.name] == result.worst(1))
        is_found = worst.module == fault.layer if worst.module else worst.name == fault.layer.removesuffix('.0')
        found[f'{fault.kind} in {"int8" if fault.int8 else "float"}'] += is_found
        unmatched += len(result.unmatched)
    detail = ', '.join(f'{kind} {count}' for kind, count in found.items())
    return Figure(f'faults ranked first of 20, {pair}', found.total(), f'{detail}; {unmatched} layers unmatched', at_least=18)


def blame_across_runtimes() -> Iterator[Figure]:
    logging.disable(logging.WARNING)
    int8 = [('scale', True), ('epsilon', True), ('padding', True)]
    kinds, model = [*int8, ('epsilon', False), ('padding', False)], fashion_model()
    with TemporaryDirectory() as name:
        for runtime, convert in [('ONNX', _onnx), ('OpenVINO', _openvino), ('LiteRT', _litert)]:
            yield _found_first(f'torch against {runtime}', model, convert, kinds, Path(name))
        yield _found_first('LiteRT float against int8', to_tflite(model, Path(name)/'float.tflite'), _litert, int8, Path(name))


BENCHMARKS = [blame_across_runtimes]
