"`profile` and `latency`."
import logging
from collections.abc import Iterator
from functools import partial

import torch
from torch import nn
from torchvision.models import get_model

from fastermodels import latency, profile
from fastermodels.demo.fashion import fashion_model

from .measure import Figure, median_seconds


def profile_speed() -> Iterator[Figure]:
    from fvcore.nn import FlopCountAnalysis
    logging.getLogger('fvcore').setLevel(logging.ERROR)
    image = torch.randn(1, 3, 224, 224)

    @torch.inference_mode()
    def forward(model: nn.Module) -> None: model(image)
    def fvcore(model: nn.Module) -> None: FlopCountAnalysis(model, image).total()

    for name in ('resnet50', 'vit_b_16'):
        model = get_model(name).eval()
        ours, plain, theirs = median_seconds(partial(profile, model, image), partial(forward, model), partial(fvcore, model), rounds=11)
        yield Figure(f'profile / plain forward, {name}', ours / plain, f'{1000 * ours:.0f} ms and {1000 * plain:.0f} ms', at_most=3)
        yield Figure(f'profile / fvcore, {name}', ours / theirs, f'{1000 * ours:.0f} ms and {1000 * theirs:.0f} ms', at_most=1)


def profile_scaling() -> Iterator[Figure]:
    chains = [nn.Sequential(*(layer for _ in range(n // 2) for layer in (nn.Linear(8, 8), nn.ReLU()))).eval() for n in (500, 5000)]
    small, large = median_seconds(*(partial(profile, chain, torch.ones(1, 8)) for chain in chains), rounds=9)
    yield Figure('profile, 5,000 layers / 500 layers', large / small, f'{large:.2f} s and {small:.3f} s; the target is about 10')


def latency_against_itself() -> Iterator[Figure]:
    cases = {'FashionNet': (fashion_model(), torch.randn(1, 1, 28, 28)),
             'resnet18': (get_model('resnet18').eval(), torch.randn(1, 3, 224, 224))}
    for name, (model, sample) in cases.items():
        intervals = [latency({'a': model, 'b': model}, sample)['b'].speedup_interval for _ in range(40)]
        hits, widths = sum(lo <= 1 <= hi for lo, hi in intervals), sorted(hi - lo for lo, hi in intervals)
        yield Figure(f'share of runs with 1 in the interval, {name}', hits / 40, f'{hits} of 40; median width {widths[20]:.3f}',
                     at_least=0.9)


BENCHMARKS = [profile_speed, profile_scaling, latency_against_itself]
