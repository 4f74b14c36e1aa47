"What our call adds to a runtime's own."
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from fastermodels.runtimes.registry import as_runner

from .measure import Figure, median_seconds
from .models import resnet18


def openvino_call() -> Iterator[Figure]:
    from fastermodels.runtimes.openvino.graph import core
    images = torch.randn(8, 3, 224, 224)
    with TemporaryDirectory() as folder:
        path = Path(folder)/'float.onnx'
        torch.onnx.export(resnet18(images), (images,), path, input_names=['x'], dynamic_axes={'x': {0: 'batch'}}, dynamo=False)
        runner = as_runner(core().read_model(path))
    for batch, rounds in ((1, 601), (8, 61)):
        x = images[:batch]
        ours, bare = median_seconds(partial(runner, (x,)), partial(runner.model, x.numpy()), rounds=rounds)
        yield Figure(f"our call / OpenVINO's, ResNet-18 at batch {batch}", ours / bare,
                     f'{1000 * ours:.2f} ms and {1000 * bare:.2f} ms; {runner.runtime()[0]}', at_most=1.05)


def _int8(model: Any, x: torch.Tensor) -> Any:
    from executorch.backends.xnnpack.quantizer.xnnpack_quantizer import XNNPACKQuantizer, get_symmetric_quantization_config
    from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
    quantizer = XNNPACKQuantizer().set_global(get_symmetric_quantization_config(is_per_channel=True))
    observed = prepare_pt2e(torch.export.export(model, (x,)).module(), quantizer)
    with torch.no_grad(): observed(x)
    return convert_pt2e(observed)


def _figure(name: str, model: Any, x: torch.Tensor) -> Figure:
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.exir import to_edge_transform_and_lower
    from executorch.runtime import Runtime
    exported = to_edge_transform_and_lower(torch.export.export(model, (x,)), partitioner=[XnnpackPartitioner()]).to_executorch()
    program = Runtime.get().load_program(exported.buffer)
    method, runner = program.load_method('forward'), as_runner(exported)
    assert runner((x,))[0].equal(method.execute([x])[0])
    ours, theirs = median_seconds(lambda: runner((x,)), lambda: method.execute([x]), rounds=601)
    return Figure(f'our call / the bare call, ExecuTorch ResNet-18 in {name}', ours / theirs,
                  f'{ours * 1e3:.2f} ms against {theirs * 1e3:.2f} ms for one image', at_most=1.05)


def executorch_call() -> Iterator[Figure]:
    x = torch.randn(2, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    model = resnet18(x)
    yield _figure('float32', model, x[:1])
    yield _figure('int8', _int8(model, x[:1]), x[:1])


BENCHMARKS = [openvino_call, executorch_call]
