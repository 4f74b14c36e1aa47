"Scores other than top-1: their false passes, the cost of their interval, and their pass."
import math, tracemalloc
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np
import torch
from scipy import stats
from torch.utils.data import DataLoader, TensorDataset

from fastermodels import Evaluation, Metric, compare
from fastermodels.results.verdicts import Rule, judgement
from fastermodels.tasks.means import Disagreement, MeanScore, RelativeScore
from fastermodels.tasks.statistics import Difference

from .measure import Figure, median_seconds, run_python
from .models import resnet18

RUNS = 1500
Losses = Callable[[np.random.Generator, int], np.ndarray]

# Each has a mean of exactly 0.01, with the sizes at which it is tried.
_LOSSES: dict[str, tuple[Losses, tuple[int, ...]]] = {
    '1 % fail outright': (lambda rng, n: 1.0 * (rng.random(n) < 0.01), (100, 300, 1000, 5000)),
    '2 % lose something': (lambda rng, n: rng.random(n) * (rng.random(n) < 0.02), (100, 1000, 5000)),
    'lognormal': (lambda rng, n: 0.01 * rng.lognormal(-0.5, 1, n), (100, 1000)),
    'word errors': (lambda rng, n: rng.poisson(0.2, n) / 20, (100, 300, 1000)),
    'normal': (lambda rng, n: rng.normal(0.01, 0.05, n), (100, 1000))}


def _passes(difference: Difference | None) -> bool:
    return difference is not None and difference.delta(0.05).lo > -1 and judgement(Rule(-1), difference).verdict == 'pass'


def _passes_by_method(losses: np.ndarray) -> dict[str, bool]:
    before = {'scores': 1 - np.maximum(-losses, 0)}  # an item that gains starts lower
    found = {'paired t': bool(stats.ttest_1samp(losses, 0.01, alternative='less').pvalue < 0.025) or not losses.any(),
             'bounded': _passes(MeanScore((0, 1)).difference(before, {'scores': (before['scores'] - losses).clip(0, 1)})),
             'no bounds': _passes(RelativeScore().difference({'scores': np.ones(len(losses))}, {'scores': 1 - losses}))}
    return found | {'agreement': _passes(Disagreement.where(losses > 0))} if np.isin(losses, (0, 1)).all() else found


def false_passes() -> Iterator[Figure]:
    rng, limit = np.random.default_rng(0), 2.5 + 200 * math.sqrt(0.025 * 0.975 / RUNS)  # two standard errors of the simulation
    for name, (draw, sizes) in _LOSSES.items():
        for n in sizes:
            runs = [_passes_by_method(draw(rng, n)) for _ in range(RUNS)]
            methods = [method for method in runs[0] if all(method in run for run in runs)]
            rates = {method: 100 * float(np.mean([run[method] for run in runs])) for method in methods}
            detail = ', '.join(f'{method} {rate:.1f}' for method, rate in rates.items())
            worst = max(rates['bounded'], rates.get('agreement', 0))
            yield Figure(f'% passed at the floor, {name}, {n:,} items', worst, detail, at_most=limit)


def _records(n: int, bounds: tuple[int, int] | None) -> list[Evaluation]:
    rng = np.random.default_rng(0)
    before = rng.uniform(0.2, 0.8, n)
    return [Evaluation.from_scores(scores, bounds=bounds) for scores in (before, before + rng.uniform(-0.1, 0.1, n))]


def mean_interval() -> Iterator[Figure]:
    for bounds in ((0, 1), None):
        small, large = _records(50_000, bounds), _records(1_000_000, bounds)
        def delta(records: list[Evaluation]) -> Any: return compare(records[0], {'new': records[1]})['new'].delta
        changes = small[1].columns['scores'] - small[0].columns['scores']
        ours, million, theirs = median_seconds(lambda records=small: delta(records), lambda records=large: delta(records),
                                               lambda changes=changes: stats.bootstrap((changes,), np.mean, method='percentile', batch=100),
                                               rounds=3)
        yield Figure(f'a verdict / scipy.stats.bootstrap, 50,000 scores, bounds {bounds}', ours / theirs,
                     f'{ours:.2f} s and {theirs:.1f} s; {million:.1f} s on 1,000,000', at_most=0.1)
        tracemalloc.start()
        delta(large)
        yield Figure(f'MB for a verdict on 1,000,000 scores, bounds {bounds}', tracemalloc.get_traced_memory()[1] / 1e6,
                     'beyond the two records', at_most=200)
        tracemalloc.stop()


def _nearness(output: torch.Tensor, target: torch.Tensor) -> torch.Tensor: return torch.exp(-(output - target).abs().mean(1))


def task_pass() -> Iterator[Figure]:
    torch.manual_seed(0)
    dl = DataLoader(TensorDataset(torch.randn(256, 3, 224, 224), torch.randn(256, 1000)), batch_size=32)
    model = resnet18(next(iter(dl))[0])
    twin = deepcopy(model)

    @torch.inference_mode()
    def limit() -> None:
        for x, _ in dl: model(x), twin(x)

    tasks = {'agreement': 'agreement', 'embedding': 'embedding', 'Metric': Metric(_nearness)}
    compare(model, twin, [next(iter(dl))], task='agreement')  # imports
    jobs = (lambda task=task: compare(model, twin, dl, task=task) for task in tasks.values())
    least, *times = median_seconds(limit, *jobs, rounds=3, warm_up=False)
    for name, seconds in zip(tasks, times, strict=True):
        yield Figure(f'compare / the limit, {name}', seconds / least, f'{seconds:.1f} s and {least:.1f} s, two ResNet-18s on 256 images',
                     at_most=1.05)


_GROWTH = '''
import sys, warnings, torch
from fastermodels import Metric, compare
class Images(torch.utils.data.Dataset):
    def __len__(self): return int(sys.argv[2])
    def __getitem__(self, i): return torch.randn(3, 16, 16), torch.randn(384)
warnings.simplefilter('ignore')
task = Metric(lambda output, target: torch.sigmoid(output - target).mean(1)) if sys.argv[1] == 'Metric' else sys.argv[1]
first, second = (torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(768, 384)).eval() for _ in range(2))
result = compare(first, {'new': second}, Images(), task=task)
records = sum(array.nbytes for record in (result.reference, result['new'].evaluation) for array in record.arrays())
print((int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 - records) / 1e6, records / 1e6)
'''  # Linux only


def task_growth() -> Iterator[Figure]:
    for task in ('agreement', 'embedding', 'Metric'):
        (small, _), (large, records) = (map(float, run_python(_GROWTH, task, n).split()) for n in (3000, 30_000))
        yield Figure(f'peak memory beyond the records at 30,000 items / at 3,000, {task}', large / small,
                     f'{large:.0f} and {small:.0f} MB; the larger records hold {records:.0f} MB', at_most=1.1)


BENCHMARKS = [false_passes, mean_interval, task_pass, task_growth]
