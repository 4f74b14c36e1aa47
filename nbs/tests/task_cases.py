"A small case of each task whose rows are ragged. An item shows its own number, and a model looks its answer up by that."
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.utils.data import DataLoader

from fastermodels import compare, tasks

N = 24
rng = np.random.RandomState(0)  # whose stream never changes


def in_lists(items): return tuple(zip(*items, strict=True))


def numbers(inputs): return [round(1000 * float(one.flatten()[0])) for one in inputs]


@dataclass
class Case:
    name: str
    inputs: list
    targets: list | None
    model: Callable[[int], Callable]  # by how much damage it has; the reference has 0
    other_options: dict[str, Any]     # under which it scores otherwise
    refusal: str                      # in the message for a record with those

    def task(self, **options): return getattr(tasks, tasks.NAMED[self.name])(**options)

    def data(self, labelled=True, shift=0):
        "With a `shift`, it is other data under the same ids."
        if self.targets is None: return [torch.stack(self.inputs).roll(shift, 0)]
        items = zip(self.inputs, self.targets[shift:] + self.targets[:shift], strict=True) if labelled else zip(self.inputs)
        return DataLoader(list(items), 4, collate_fn=in_lists)

    def compare(self, candidates=None, labelled=True, **options):
        return compare(self.model(0), candidates or {'damaged': self.model(1)}, self.data(labelled), **{'task': self.name} | options)


tokens, next_logits = rng.randint(11, size=(N, 9)), rng.randn(2, 11, 11).astype(np.float32)


def bigram(damage): return lambda input_ids: torch.from_numpy(next_logits[0] + 0.3 * damage * next_logits[1])[input_ids]


photos = [torch.full((3, 64, 64 + i % 3), i / 1000) for i in range(N)]
corners = [np.float32(rng.randint(30, size=(i % 4, 2))) for i in range(N)]  # every fourth photo has no object
objects = [{'boxes': torch.from_numpy(np.hstack([corner, corner + 20])), 'labels': torch.arange(1, len(corner) + 1)} for corner in corners]
confidences, offsets = rng.uniform(0.6, 1, size=(N, 3)).astype(np.float32), np.float32(rng.randint(3, size=(2, N)))


def detections(i, damage):
    kept = max(len(corners[i]) - (damage and i % 3 == 0), 0)
    return {'boxes': objects[i]['boxes'][:kept] + float(offsets[0, i] + damage * offsets[1, i]), 'labels': objects[i]['labels'][:kept],
            'scores': torch.from_numpy(confidences[i, :kept])}


def detector(damage): return lambda images: [detections(i, damage) for i in numbers(images)]


tiles = [torch.full((3, 6, 6), i / 1000) for i in range(N)]
masks = [torch.from_numpy(rng.randint(2 + i % 3, size=(6, 6))) for i in range(N)]
mask_noise = rng.randn(2, N, 4, 6, 6).astype(np.float32)


def mask_logits(i, damage):
    return 3 * torch.eye(4)[masks[i]].permute(2, 0, 1) + torch.from_numpy(mask_noise[0, i] + damage * mask_noise[1, i])


def segmenter(damage): return lambda images: torch.stack([mask_logits(i, damage) for i in numbers(images)])


sounds = [torch.full((160 + i,), i / 1000) for i in range(N)]
said = [' '.join(rng.choice(['café', 'one', 'two', '東京'], i % 7)) for i in range(N)]  # some are empty


def heard(i, damage): return said[i].upper() + ' um' * (i % 5 == 0) + ' er' * damage * (i % 4 == 1)


def listener(damage): return lambda audio: [heard(i, damage) for i in numbers(audio)]


CASES = [Case('language-model', list(torch.from_numpy(tokens)), None, bigram, {'first_token': 0}, 'scored with first_token='),
         Case('detection', photos, objects, detector, {'fidelity': True}, 'scored against labels'),
         Case('segmentation', tiles, masks, segmenter, {'ignore_index': 0}, "a different 'mask'"),
         Case('speech', sounds, said, listener, {'normaliser': 'none'}, 'scored with normaliser=')]
LABELLED = [case for case in CASES if case.targets is not None]


def failing(model, after, error):
    "`model`, which raises `error` from the call `after` so many."
    calls = []

    def run(inputs):
        calls.append(len(inputs))
        if len(calls) > after: raise error
        return model(inputs)
    run.__name__, run.calls = model.__name__, calls
    return run
