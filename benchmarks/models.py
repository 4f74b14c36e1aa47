"ResNet-18 in the forms that several benchmarks share."
import logging
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from torch import nn
from torchvision import models


def resnet18(x: torch.Tensor) -> nn.Module:
    "With seeded weights, and batch norms that have seen `x`: untrained ones are all equal, and the exporter would merge them."
    torch.manual_seed(0)
    model = models.resnet18()
    with torch.no_grad(): model(x)
    return model.eval()


def int8_versions(model: nn.Module, x: torch.Tensor, folder: Path) -> dict[str, Any]:
    from onnxruntime import quantization as ort
    from torch.ao.quantization import get_default_qconfig_mapping, quantize_fx
    logging.disable(logging.WARNING)
    observed = quantize_fx.prepare_fx(deepcopy(model), get_default_qconfig_mapping(torch.backends.quantized.engine), (x,))
    with torch.no_grad(): observed(x)
    torch.onnx.export(model, (x,), folder/'float.onnx', input_names=['x'], dynamic_axes={'x': {0: 'batch'}}, dynamo=False)
    for form in ('QDQ', 'QOperator'):
        batches = iter([{'x': x.numpy()}])
        reader = type('Reader', (ort.CalibrationDataReader,), {'get_next': lambda _, batches=batches: next(batches, None)})()
        ort.quantize_static(folder/'float.onnx', folder/f'{form}.onnx', reader, ort.QuantFormat[form], activation_type=ort.QuantType.QUInt8)
    return {'fx': quantize_fx.convert_fx(observed), 'qdq': folder/'QDQ.onnx', 'qoperator': folder/'QOperator.onnx'}


def bare(model: Any) -> Callable[[torch.Tensor], Any]:
    if not isinstance(model, Path): return model
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    options.add_session_config_entry('session.intra_op.allow_spinning', '0')
    session = onnxruntime.InferenceSession(model, options)
    return lambda x: session.run(None, {'x': x.numpy()})
