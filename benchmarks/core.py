"The eight core functions."
import tracemalloc
from collections.abc import Iterator

import numpy as np
import torch
from scipy.stats import bootstrap
from torch.utils.data import DataLoader, TensorDataset
from torchvision.models import resnet18

from fastermodels import correct_vector, paired_delta

from .measure import Figure, median_seconds, run_python


def scoring() -> Iterator[Figure]:
    torch.manual_seed(0)
    model = resnet18().eval()
    dl = DataLoader(TensorDataset(torch.randn(128, 3, 224, 224), torch.randint(1000, (128,))), batch_size=32)

    def bare() -> torch.Tensor:
        with torch.inference_mode(): return torch.cat([model(x).argmax(1) == y for x, y in dl])

    ours, theirs = median_seconds(lambda: correct_vector(model, dl), bare, rounds=21)
    yield Figure('correct_vector / bare loop', ours / theirs, f'{ours:.2f} s and {theirs:.2f} s for ResNet-18 on 128 images', at_most=1.05)


def _paired_vectors(n: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    a = rng.random(n) < 0.8
    return a, a ^ (rng.random(n) < 0.02)


def bootstrap_speed() -> Iterator[Figure]:
    a, b = _paired_vectors(50_000)
    differences = b.astype(float) - a  # scipy's quickest form: one sample, so there is one array to resample
    ours, theirs = median_seconds(lambda: paired_delta(a, b),
                                  lambda: bootstrap((differences,), np.mean, n_resamples=2000, method='percentile'), rounds=5)
    yield Figure('scipy.stats.bootstrap / paired_delta', theirs / ours, f'{theirs:.2f} s and {1000 * ours:.2f} ms', at_least=300)


def bootstrap_memory() -> Iterator[Figure]:
    a, b = _paired_vectors(10_000_000)
    tracemalloc.start()
    paired_delta(a, b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Figure('paired_delta, MB beyond its inputs', peak / 1e6, 'at n = 10,000,000, by tracemalloc', at_most=100)


def import_time() -> Iterator[Figure]:
    timed = 'import sys, time; start = time.perf_counter(); {}; print(time.perf_counter() - start); assert "torch" not in sys.modules'
    statements = 'from fastermodels import wilson', 'import numpy'
    ours, theirs = np.median([[float(run_python(timed.format(statement))) for statement in statements] for _ in range(15)], axis=0)
    yield Figure('import of wilson / import of numpy', ours / theirs, f'{1000 * ours:.0f} ms and {1000 * theirs:.0f} ms', at_most=2)


BENCHMARKS = [scoring, bootstrap_speed, bootstrap_memory, import_time]
