"What our call adds to a runtime's own."
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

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
    for batch, rounds in ((1, 301), (8, 61)):
        x = images[:batch]
        ours, bare = median_seconds(partial(runner, (x,)), partial(runner.model, x.numpy()), rounds=rounds)
        yield Figure(f"our call / OpenVINO's, ResNet-18 at batch {batch}", ours / bare,
                     f'{1000 * ours:.2f} ms and {1000 * bare:.2f} ms; {runner.runtime()[0]}', at_most=1.05)


BENCHMARKS = [openvino_call]
