"Detection: the false passes of its interval, and that interval's cost on a set of COCO's size."
import json, math, time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from fastermodels import compare
from fastermodels.stats.average_precision import Ranking, Rankings, lowest
from fastermodels.tasks.mean_precision import PrecisionChange

from .measure import Figure, run_python

RUNS, POPULATION = 400, 400_000


class Found(NamedTuple):
    "Detections that are matched already, at one IoU threshold. The first of them stand for the objects; a score of 0 is no detection."
    images: np.ndarray
    classes: np.ndarray
    scores: np.ndarray
    hits: np.ndarray


Damage = Callable[[np.random.Generator, Found, np.ndarray], Found]  # the last is the number of objects in each image


def _rare(rng: np.random.Generator, found: Found, counts: np.ndarray) -> np.ndarray: return (rng.random(len(counts)) < 0.01)[found.images]


def _blank(rng: np.random.Generator, found: Found, counts: np.ndarray) -> Found:
    return found._replace(scores=found.scores * ~_rare(rng, found, counts))


def _misplaced(rng: np.random.Generator, found: Found, counts: np.ndarray) -> Found:
    return found._replace(hits=found.hits & ~_rare(rng, found, counts))


def _crowded(rng: np.random.Generator, found: Found, counts: np.ndarray) -> Found:
    return found._replace(scores=found.scores * ~((counts >= 8) & (rng.random(len(counts)) < 0.5))[found.images])


def _invented(rng: np.random.Generator, found: Found, counts: np.ndarray) -> Found:
    images = np.repeat(np.flatnonzero(rng.random(len(counts)) < 0.01), 3)
    more = Found(images, rng.choice(found.classes, len(images)), rng.uniform(0.7, 1, len(images)), np.zeros(len(images), bool))
    return Found(*map(np.concatenate, zip(found, more, strict=True)))


def _noisy(rng: np.random.Generator, found: Found, counts: np.ndarray) -> Found:
    flips = (rng.random(len(found.hits)) < 0.04) & (np.arange(len(found.hits)) < counts.sum())
    return found._replace(scores=found.scores * rng.lognormal(0, 0.05, len(flips)), hits=found.hits ^ flips)


# Each with the number of classes.
_CASES: dict[str, tuple[Damage, int]] = {
    '1 % of the images get no box': (_blank, 3),
    '1 % get their boxes misplaced': (_misplaced, 3),
    '1 % get three confident false boxes': (_invented, 3),
    'the 1 % that fail are crowded': (_crowded, 3),
    'all change a little': (_noisy, 3),
    'all change a little, in 30 classes, most of them rare': (_noisy, 30),
    'the same in 80 classes': (_noisy, 80)}


def _change(rng: np.random.Generator, n: int, damage: Damage, classes: int) -> PrecisionChange:
    counts = np.where(rng.random(n) < 0.02, 8, rng.poisson(1.5, n))
    objects = np.repeat(np.arange(n), counts)
    images, shares = np.append(objects, rng.integers(0, n, n)), 1 / np.arange(1, classes + 1)
    labels = rng.choice(classes, len(images), p=shares / shares.sum())
    hits = np.append(rng.random(len(objects)) < 0.75, np.zeros(n, bool))
    before = Found(images, labels, np.where(hits, rng.beta(4, 2, len(hits)), rng.beta(2, 4, len(hits))), hits)
    def ranking(found: Found, label: int) -> Ranking:
        rows = np.flatnonzero((found.classes == label) & (found.scores > 0))
        rows = rows[np.argsort(-found.scores[rows])]
        return Ranking(found.images[rows], found.hits[None, rows], np.ones((1, len(rows)), bool), objects[labels[:len(objects)] == label])
    present = np.unique(labels[:len(objects)])
    return PrecisionChange(*(Rankings([ranking(found, one) for one in present], n) for found in (before, damage(rng, before, counts))), n)


def _passes(change: PrecisionChange, floor: float) -> bool:
    "An interval reaches as far down as its phantom alone, and as one standard deviation. So most runs need few draws, or none."
    if 100 * lowest(change.value, np.zeros(1000), -change.reach, change.n, 0.05) <= floor: return False
    spread = (change.after.draws(40) - change.before.draws(40)).mean(0).std()
    return 100 * (change.value - spread) > floor and change.end(1, 0.05) > floor


def false_pass_share(case: str, n: int, floor: float, runs: int) -> float:
    rng = np.random.default_rng(n)
    return 100 * sum(_passes(_change(rng, n, *_CASES[case]), floor) for _ in range(runs)) / runs


def detection_false_passes() -> Iterator[Figure]:
    for case in _CASES:
        floor = 100 * _change(np.random.default_rng(0), POPULATION, *_CASES[case]).value
        shares = {n: false_pass_share(case, n, floor, RUNS) for n in (100, 500, 2000)}
        detail = ', '.join(f'{share:.1f} at {n:,} images' for n, share in shares.items())
        yield Figure(f'detection, false passes in %, {case}', max(shares.values()), f'{detail}; floor {floor:.2f}, {RUNS} runs', at_most=5)


def _write_files(folder: Path, n: int, classes: int = 80, each: int = 100) -> None:
    "About seven objects in an image, as in COCO. Each draws four detections, and the rest lie anywhere."
    rng, shares = np.random.default_rng(0), 1 / np.arange(1, classes + 1) ** 1.1
    def anywhere(count: int) -> tuple[np.ndarray, np.ndarray]:
        boxes = np.hstack([rng.uniform(0, 400, (count, 2)), rng.lognormal(math.log(60), 0.8, (count, 2))])
        return boxes, rng.choice(classes, count, p=shares / shares.sum())
    notes, results = [], ([], [])
    for image in range(n):
        boxes, labels = anywhere(count := min(rng.poisson(7.3), each // 4))
        notes += [{'image_id': image, 'category_id': label, 'bbox': box, 'area': box[2] * box[3], 'iscrowd': int(rng.random() < 0.01)}
                  for box, label in zip(boxes.tolist(), labels.tolist(), strict=True)]
        near, (far, others) = np.tile(boxes, (4, 1)), anywhere(each - 4 * count)
        found = np.vstack([near + rng.normal(0, 0.07, near.shape) * near[:, [2, 3, 2, 3]], far])
        scores = np.append(rng.beta(4, 2, count), rng.beta(1, 6, each - count))
        for kept in results:
            found, scores = found * rng.normal(1, 0.002, found.shape), scores * rng.normal(1, 0.02, each)
            rows = zip(found.round(2).tolist(), np.append(np.tile(labels, 4), others).tolist(), scores.round(4).tolist(), strict=True)
            kept += [{'image_id': image, 'category_id': label, 'bbox': box, 'score': score} for box, label, score in rows]
    contents = {'images': [{'id': image} for image in range(n)], 'categories': [{'id': label} for label in range(classes)],
                'annotations': [note | {'id': number} for number, note in enumerate(notes, 1)]}
    for name, value in zip(('labels', 'reference', 'candidate'), (contents, *results), strict=True):
        (folder/f'{name}.json').write_text(json.dumps(value))


def _measure(folder: Path) -> None:
    "In a process of its own, whose peak memory is all that `compare` needs."
    start = time.perf_counter()
    result = compare(folder/'reference.json', {'new': folder/'candidate.json'}, folder/'labels.json', task='detection')
    repr(result)  # each model's own interval too
    peak = 1024 * int(Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0])  # `ru_maxrss` would include the parent's
    print(json.dumps([time.perf_counter() - start, peak, result.reference.score]))


def detection_interval(n: int = 5000) -> Iterator[Figure]:
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval
    with TemporaryDirectory() as folder, redirect_stdout(None):
        _write_files(Path(folder), n)
        code = 'import sys; from benchmarks.detection import Path, _measure; _measure(Path(sys.argv[1]))'
        ours, peak, score = json.loads(run_python(code, folder))
        labels = COCO(f'{folder}/labels.json')
        evaluation = COCOeval(labels, labels.loadRes(f'{folder}/reference.json'), 'bbox')
        start = time.perf_counter()
        for step in (evaluation.evaluate, evaluation.accumulate, evaluation.summarize): step()
        theirs = time.perf_counter() - start
    size = f'{n:,} images, 80 classes, 100 detections each'
    yield Figure('detection, two result files read, matched and judged, in evaluations of one by pycocotools', ours / theirs,
                 f'{ours:.1f} s against {theirs:.1f} s; {size}; the mAPs differ by {abs(score - evaluation.stats[0]):.1g}', at_most=3)
    yield Figure('detection, peak memory of that whole process in GB', peak / 1e9, size, at_most=1)


BENCHMARKS = [detection_false_passes, detection_interval]
