"`gate` without data, against a fresh interpreter that only loads the artifact."
from collections.abc import Iterator
from tempfile import TemporaryDirectory

import torch

from fastermodels import FasterModel, compare

from .measure import Figure, median_seconds, run_python
from .models import resnet18

_GATE = 'import sys; from fastermodels import gate; assert gate(sys.argv[1], floor=-50)'
_LOAD = 'import sys; from fastermodels import FasterModel; FasterModel.from_pretrained(sys.argv[1])'


def gate_speed() -> Iterator[Figure]:
    model = resnet18(x := torch.randn(16, 3, 224, 224))
    with TemporaryDirectory() as name:
        comparison = compare(model, {'same': model}, [(x, model(x).argmax(1))])
        folder = FasterModel(model, x[:1]).save_pretrained(f'{name}/artifact', comparison=comparison, license='mit')
        ours, theirs = median_seconds(lambda: run_python(_GATE, folder), lambda: run_python(_LOAD, folder), rounds=3, warm_up=False)
    yield Figure('gate / loading the artifact, each in a fresh interpreter', ours / theirs, f'{ours:.1f} s against {theirs:.1f} s',
                 at_most=1.5)


BENCHMARKS = [gate_speed]
