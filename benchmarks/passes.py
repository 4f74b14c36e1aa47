"The pass of `compare`: its speed against the limit, its growth with the images, and early stopping."
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchvision import datasets, transforms

from fastermodels import compare, correct_vector, evaluate, predictions
from fastermodels.demo.fashion import fashion_model

from .measure import Figure, median_seconds, run_python
from .models import bare, int8_versions, resnet18


def _photos(root: Path, n: int) -> datasets.ImageFolder:
    "JPEGs with detail at several scales, so that they take about as long to decode as photographs."
    rng = np.random.default_rng(0)
    for i in range(n):
        layers = [Image.fromarray(rng.integers(256, size=(375 // scale, 500 // scale, 3), dtype=np.uint8)).resize((500, 375))
                  for scale in (40, 6, 1)]
        (root/str(i % 10)).mkdir(parents=True, exist_ok=True)
        Image.blend(Image.blend(layers[0], layers[1], 0.3), layers[2], 0.15).save(root/str(i % 10)/f'{i}.jpg', quality=95)
    return datasets.ImageFolder(root, transforms.Compose([transforms.Resize(256), transforms.CenterCrop(224), transforms.ToTensor(),
                                                          transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])]))


def tuned_pass() -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        dl = DataLoader(_photos(Path(name)/'photos', 500), batch_size=32)
        model = resnet18(next(iter(dl))[0])
        candidates = int8_versions(model, next(iter(dl))[0][:8], Path(name))
        everyone = [model, *candidates.values()]
        forwards = list(map(bare, everyone))

        @torch.inference_mode()
        def limit() -> None:  # no session is made, and nothing is read from the outputs
            for x, _ in dl:
                for forward in forwards: forward(x)

        def ours() -> None: assert all(r.macs for r in compare(model, candidates, dl, classes='as_is').values())
        def loop_each() -> list[Any]: return [evaluate(one, dl, classes='as_is') for one in everyone]
        def two_calls() -> list[Any]: return [(correct_vector(one, dl, classes='as_is'), predictions(one, dl)) for one in everyone]

        tuned, least = median_seconds(ours, limit, rounds=5)
        yield Figure('compare / the limit', tuned / least, f'{tuned:.1f} s and {least:.1f} s for four ResNet-18s on 500 JPEGs',
                     at_most=1.05)
        for what, seconds in zip(('one loop', 'two calls'), median_seconds(loop_each, two_calls, rounds=1, warm_up=False), strict=True):
            yield Figure(f'{what} per model / the limit', seconds / least, f'{seconds:.1f} s')


class _Unrecognised(datasets.ImageFolder):
    "`compare` decodes in threads only for torchvision's own class."


def threaded_decoding() -> Iterator[Figure]:
    with TemporaryDirectory() as name:
        photos = _photos(Path(name)/'photos', 200)
        sample = photos[0][0][None]
        model = resnet18(sample)
        candidates = int8_versions(model, sample, Path(name))
        def comparing(data: datasets.ImageFolder) -> Any: return compare(model, candidates, DataLoader(data, 32), classes='as_is')
        plain = _Unrecognised(photos.root, photos.transform)
        threads, one = median_seconds(lambda: comparing(photos), lambda: comparing(plain), rounds=5)
        yield Figure('compare decoding in threads / in one', threads / one, f'{threads:.1f} s and {one:.1f} s, four ResNet-18s, 200 JPEGs')


_GROWTH = '''
import sys, time, warnings, torch
from fastermodels import compare
class Images(torch.utils.data.Dataset):
    def __len__(self): return int(sys.argv[1])
    def __getitem__(self, i): return torch.randn(3, 32, 32), i % 1000
warnings.simplefilter('ignore')
first, *others = (torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(3072, 1000)).eval() for _ in range(4))
compare(first, others, [(torch.randn(64, 3, 32, 32), torch.arange(64))])  # imports
start = time.perf_counter()
compare(first, others, Images())
print(time.perf_counter() - start, int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 / 1e6)
'''  # Linux only; ru_maxrss would start from this process's own peak


def pass_growth() -> Iterator[Figure]:
    runs = [[list(map(float, run_python(_GROWTH, n).split())) for n in (5000, 50_000)] for _ in range(5)]
    (short, small), (long, large) = np.median(runs, axis=0)
    yield Figure('peak MB at 50,000 images over that at 5,000', large - small, f'{large:.0f} and {small:.0f} MB, four models', at_most=100)
    yield Figure('time at 50,000 images / at 5,000', long / short, f'{long:.1f} s and {short:.2f} s', at_most=11)


class _Scripted(nn.Module):
    "Does the work of a real network, and gives the answer that is written in one pixel."
    def __init__(self, pixel: int) -> None:
        super().__init__()
        self.net, self.pixel = fashion_model(), pixel

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return 0 * self.net(x) + 9 * nn.functional.one_hot(x[:, 0, 0, self.pixel].long(), 10)


def early_stopping() -> Iterator[Figure]:
    rng, n, x = np.random.default_rng(0), 50_000, torch.zeros(50_000, 1, 28, 28)
    dl, (reference, candidate) = DataLoader(TensorDataset(x, torch.zeros(n).long()), 100), (_Scripted(i).eval() for i in (0, 1))
    for lost, gained in [(0.006, 0.004), (0.011, 0.009), (0.05, 0.01)]:
        used, seconds = list[int](), list[float]()
        for seed in range(21):
            kinds = torch.tensor(rng.choice(3, n, p=[lost, gained, 1 - lost - gained]))
            x[:, 0, 0, 0], x[:, 0, 0, 1] = kinds == 1, kinds == 0
            def stopping(seed: int = seed, used: list[int] = used) -> None:
                used.append(compare(reference, candidate, dl, early_stop=True, seed=seed).reference.n)
            seconds += median_seconds(stopping, rounds=1, warm_up=False)
        whole, = median_seconds(lambda: compare(reference, candidate, dl), rounds=1, warm_up=False)
        case = f'{lost:.1%} lost and {gained:.1%} gained'
        yield Figure(f'times fewer images, {case}', n / np.median(used), f'median {np.median(used):,.0f} of 21 runs', at_least=8)
        yield Figure(f'times less time, {case}', whole / np.median(seconds), f'{np.median(seconds):.2f} s and {whole:.1f} s')


BENCHMARKS = [tuned_pass, threaded_decoding, pass_growth, early_stopping]
