"`verify_backend` against the work that it cannot avoid, and `score_suite` on a million rows."
import json
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from fastermodels import verify_backend
from fastermodels.demo.fashion import fashion_model
from fastermodels.demo.tflite import to_tflite

from .measure import Figure, median_seconds, run_python
from .models import resnet18


def _figure(name: str, verify: Callable[[], Any], build: Callable[[], Any], backend: Any, infer: Callable[[Any], Any]) -> Figure:
    def needed() -> None:
        for side in (build(), backend):
            for _ in range(4): infer(side)

    assert verify()
    ours, theirs = median_seconds(verify, needed, rounds=15)
    return Figure(f'verify_backend / its needed work, {name}', ours / theirs, f'{ours * 1e3:.0f} ms against {theirs * 1e3:.0f} ms',
                  at_most=1.2)


def _onnx(model: torch.nn.Module, x: torch.Tensor, path: Path) -> Figure:
    torch.onnx.export(model, (x,), path, input_names=['x'], dynamo=False)
    plain, quick = onnxruntime.SessionOptions(), onnxruntime.SessionOptions()
    plain.graph_optimization_level, plain.intra_op_num_threads = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL, 1
    quick.add_session_config_entry('session.intra_op.allow_spinning', '0')
    backend = onnxruntime.InferenceSession(path, quick)
    return _figure('ONNX ResNet-18', lambda: verify_backend(path, backend), lambda: onnxruntime.InferenceSession(path, plain), backend,
                   lambda session: session.run(None, {'x': x.numpy()}))


def _litert(path: Path) -> Figure:
    def load(**options: Any) -> Interpreter:
        (interpreter := Interpreter(str(path), **options)).allocate_tensors()
        return interpreter

    def infer(interpreter: Interpreter) -> None:
        interpreter.set_tensor(0, np.ones((1, 28, 28, 1), np.float32))
        interpreter.invoke()

    backend = load()
    return _figure('LiteRT, the embedded model', lambda: verify_backend(path, backend),
                   lambda: load(experimental_op_resolver_type=OpResolverType.BUILTIN_REF), backend, infer)


def verify_speed() -> Iterator[Figure]:
    model, x = resnet18(torch.randn(4, 3, 224, 224)), torch.randn(1, 3, 224, 224)
    with TemporaryDirectory() as name:
        yield _onnx(model, x, Path(name)/'float.onnx')
        yield _litert(to_tflite(fashion_model(), Path(name)/'float.tflite'))
    other = deepcopy(model)
    yield _figure('torch ResNet-18', lambda: verify_backend(model, other, inputs=[x] * 3), lambda: model, other,
                  torch.no_grad()(lambda m: m(x)))


_SCORE = '''
import json, sys, time
from fastermodels import score_suite
start = time.perf_counter()
for line in open(sys.argv[1]): json.loads(line)
parsed = time.perf_counter()
score_suite([{'id': f'case{i}', 'prompt': 'p', 'must_contain': '4711', 'must_not_contain': '<pad>'} for i in range(50)], sys.argv[1])
print(parsed - start, time.perf_counter() - parsed, int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) / 1024)
'''


def suite_scoring() -> Iterator[Figure]:
    runs = []
    with TemporaryDirectory() as name:
        for n in (10_000, 1_000_000):
            with (path := Path(name)/'rows.jsonl').open('w') as file:
                for i in range(n):
                    reply = f'Reply {i}: the number is 4711.' + ' And so on.' * 15
                    row = {'soc': f'chip{i % 7}', 'variant': ('cpu', 'gpu', 'npu')[i % 3], 'case': f'case{i % 50}', 'ms': 1.5,
                           'reply': reply}
                    file.write(json.dumps(row) + '\n')
            runs.append([float(word) for word in run_python(_SCORE, path).split()])
    (_, _, few_mib), (parsing, scoring, mib) = runs
    yield Figure('score_suite / json.loads of each line', scoring / parsing, f'{scoring:.1f} s against {parsing:.1f} s for a million rows')
    yield Figure('peak memory, a million rows / ten thousand', mib / few_mib, f'{mib:.0f} MiB against {few_mib:.0f} MiB', at_most=1.1)


BENCHMARKS = [verify_speed, suite_scoring]
