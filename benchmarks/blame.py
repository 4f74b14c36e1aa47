"`blame` on ResNet-18: against the bare forward passes, and against ONNX Runtime's own `qdq_loss_debug`."
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from fastermodels import blame

from .measure import Figure, median_seconds, run_python
from .models import bare, int8_versions, resnet18


def _images() -> torch.Tensor: return torch.randn(64, 3, 224, 224, generator=torch.Generator().manual_seed(0))


def _against_forwards(name: str, reference: Any, candidate: Any) -> Figure:
    batches, forwards = _images().split(16), [bare(reference), bare(candidate)]

    @torch.inference_mode()
    def passes() -> None:
        for forward in forwards:
            for x in batches: forward(x)

    ours, theirs = median_seconds(lambda: blame(reference, candidate, list(batches)), passes, rounds=5)
    return Figure(f'blame / both forward passes, {name}', ours / theirs, f'{ours:.2f} s against {theirs:.2f} s on 64 images', at_most=4)


def blame_speed() -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        model = resnet18(x := _images()[:8])
        for form, candidate in int8_versions(model, x, Path(name)).items():
            yield _against_forwards(form, model if form == 'fx' else Path(name)/'float.onnx', candidate)


# Each side runs in a fresh interpreter, and prints its seconds without the imports and its peak memory with them.
_MEASURED = '''
import re, sys, time, numpy as np
{imports}
reference, candidate = sys.argv[1:]
images = np.random.default_rng(0).standard_normal((64, 1, 3, 224, 224), np.float32)
start = time.perf_counter()
{work}
print(time.perf_counter() - start, int(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]) / 1024)
'''
_OURS = _MEASURED.format(imports='from fastermodels import blame; import onnx, onnxruntime',
                         work='blame(reference, candidate, list(images))')
_THEIRS = _MEASURED.format(imports='from onnxruntime.quantization import qdq_loss_debug as debug', work='''
def activations(path):
    debug.modify_model_output_intermediate_tensors(path, path + '.all.onnx')
    return debug.collect_activations(path + '.all.onnx', ({'x': x} for x in images))
debug.compute_weight_error(debug.create_weight_matching(reference, candidate))
debug.compute_activation_error(debug.create_activation_matching(activations(candidate), activations(reference)))''')


def blame_against_ort() -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        x = _images()[:8]
        paths = Path(name)/'float.onnx', int8_versions(resnet18(x), x, Path(name))['qdq']
        runs = [[[float(word) for word in run_python(code, *paths).split()] for code in (_OURS, _THEIRS)] for _ in range(3)]
    (our_seconds, our_mib), (seconds, mib) = torch.tensor(runs).median(0).values.tolist()
    yield Figure('blame / qdq_loss_debug, time', our_seconds / seconds, f'{our_seconds:.2f} s against {seconds:.2f} s', at_most=1)
    yield Figure('blame / qdq_loss_debug, peak memory', our_mib / mib, f'{our_mib:,.0f} MiB against {mib:,.0f} MiB', at_most=0.25)


BENCHMARKS = [blame_speed, blame_against_ort]
