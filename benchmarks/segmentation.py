"Segmentation: its false passes, the cost of its pass, and its memory."
from collections.abc import Callable, Iterator
from copy import deepcopy

import numpy as np
import torch
from scipy.optimize import brentq
from torch.utils.data import DataLoader, TensorDataset
from torchvision.models.segmentation import lraspp_mobilenet_v3_large

from fastermodels import compare
from fastermodels.stats.means import lower_end
from fastermodels.tasks.overlap import Overlap, OverlapChange

from .measure import Figure, median_seconds, run_python

RUNS, POPULATION, SIZES = 1000, 40_000, (100, 500, 2000)
_PRESENCE = np.array([1, 0.5, 0.3, 0.2, 0.1, 0.1, 0.05, 0.05, 0.02, 0.02])  # the share of the images that have each class
Harm = Callable[[float, np.ndarray, np.ndarray], np.ndarray]

# From a strength, a uniform number for each image and a normal one for each of its classes, to the share of right pixels that stay.
_HARMS: dict[str, Harm] = {
    'all lose a little': lambda strength, uniform, normal: np.exp(0.03 * normal - strength),
    'lognormal losses': lambda strength, uniform, normal: np.exp(-strength * np.exp(normal[:, :1])),
    'a few are ruined': lambda strength, uniform, normal: 1.0 * (uniform > strength),
    'a few lose half': lambda strength, uniform, normal: 1 - 0.5 * (uniform < strength),
    'one rare class suffers': lambda strength, uniform, normal: 1 - (uniform < strength) * (np.arange(10) == 8)}


def _counts(true: np.ndarray, right: np.ndarray, taken_for: np.ndarray) -> np.ndarray:
    "A table of images by classes by counts. The wrong pixels of a class go to the class that it is `taken_for`."
    given = right.copy()
    np.add.at(given, (np.arange(len(true))[:, None], taken_for), true - right)
    return np.stack([np.broadcast_to(np.arange(10), true.shape), right, true, given], 2)


def _miou(counts: np.ndarray) -> float:
    _, right, true, given = counts.sum(0).T
    return float((right / (true + given - right)).mean())


def _population(harm: Harm) -> list[np.ndarray]:
    "The counts of two models whose mean IoU over all these images differs by one point."
    rng, shape = np.random.default_rng(0), (POPULATION, 10)
    true = rng.lognormal(9, 1, shape) * (rng.random(shape) < _PRESENCE)
    right, uniform, normal = true * rng.beta(9, 1, shape), rng.random((POPULATION, 1)), rng.normal(size=shape)
    other = np.where(_PRESENCE == 1, rng.choice(np.arange(1, 10), shape, p=_PRESENCE[1:] / _PRESENCE[1:].sum()), 0)
    before = _counts(true, right, other)
    def after(strength: float) -> np.ndarray: return _counts(true, np.minimum(right * harm(strength, uniform, normal), true), other)
    strength = brentq(lambda strength: _miou(after(strength)) - _miou(before) + 0.01, 0, 0.9, xtol=1e-6)
    return [np.fromiter((rows[rows[:, 2:].any(1)] for rows in side), object) for side in (before, after(strength))]


def segmentation_false_passes() -> Iterator[Figure]:
    rng = np.random.default_rng(1)
    for name, harm in _HARMS.items():
        sides, rates = _population(harm), []
        for n in SIZES:
            changes = (OverlapChange.between(*(Overlap(side[rows]) for side in sides)) for rows in rng.integers(POPULATION, size=(RUNS, n)))
            rates.append(100 * float(np.mean([lower_end(one.changes, one.counts, one.limits[0], 0.05) > -0.01 for one in changes])))
        detail = ', '.join(f'{rate:.1f} at {n:,} images' for n, rate in zip(SIZES, rates, strict=True))
        yield Figure(f'% passed at the floor, segmentation, {name}', max(rates), detail, at_most=5)


def segmentation_pass() -> Iterator[Figure]:
    torch.manual_seed(0)
    masks = torch.randint(21, (8, 8, 8)).repeat_interleave(64, 1).repeat_interleave(64, 2)
    images = torch.utils.data.ConcatDataset([TensorDataset(torch.randn(8, 3, 512, 512), masks) for _ in range(12)])
    dl, model = DataLoader(images, batch_size=2), lraspp_mobilenet_v3_large(weights_backbone=None)
    with torch.no_grad():
        for _ in range(30): model(torch.randn(2, 3, 64, 64))  # for the statistics of its batch norms
    twin = deepcopy(model.eval())

    @torch.inference_mode()
    def limit() -> None:
        for x, _ in dl: model(x), twin(x)

    compare(model, twin, [next(iter(dl))], task='segmentation')  # imports
    least, ours = median_seconds(limit, lambda: repr(compare(model, twin, dl, task='segmentation')), rounds=3, warm_up=False)
    yield Figure('compare / the forwards, segmentation', ours / least,
                 f'{ours:.1f} s and {least:.1f} s, two LR-ASPPs of 21 classes on {len(images)} images of 512 × 512', at_most=1.1)


_GROWTH = '''
import sys, warnings, torch
from fastermodels import compare
class Images(torch.utils.data.Dataset):
    def __len__(self): return int(sys.argv[1])
    def __getitem__(self, i): return torch.randn(3, 512, 512), torch.randint(21, (512, 512))
warnings.simplefilter('ignore')
repr(compare(*(torch.nn.Conv2d(3, 21, 1).eval() for _ in range(2)), Images(), task='segmentation'))
print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 / 1e6)
'''  # Linux only


def segmentation_growth() -> Iterator[Figure]:
    small, large = (float(run_python(_GROWTH, n)) for n in (20, 200))
    yield Figure('peak memory at 200 images of 512 × 512 / at 20, segmentation', large / small, f'{large:.0f} and {small:.0f} MB',
                 at_most=1.1)


BENCHMARKS = [segmentation_false_passes, segmentation_pass, segmentation_growth]
