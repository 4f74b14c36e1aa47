"Speech: how often a model at the floor passes."
from collections.abc import Callable, Iterator

import numpy as np

from fastermodels.results.verdicts import Rule, judgement
from fastermodels.stats.means import excess_over
from fastermodels.tasks import Speech

from .measure import Figure

RUNS = 1500
WORDS = 20     # in an average utterance
RUNAWAY = 200  # errors of a reply that repeats itself up to the limit
Added = Callable[[np.random.Generator, np.ndarray], tuple[np.ndarray | int, np.ndarray]]


def _some(rng: np.random.Generator, words: np.ndarray, share: float) -> np.ndarray: return rng.random(len(words)) < share


# The errors that the reference and the candidate add to those that they share, and the true delta in points, which is the floor.
_CASES: dict[str, tuple[Added, float]] = {
    'words change both ways': (lambda rng, words: (rng.binomial(words, 0.02), rng.binomial(words, 0.03)), -1),
    '1 % of the utterances are lost': (lambda rng, words: (0, words * _some(rng, words, 0.01)), -1),
    '2 % lose a part': (lambda rng, words: (0, rng.binomial(words, rng.random(len(words))) * _some(rng, words, 0.02)), -1),
    '1 % of the replies run away': (lambda rng, words: (0, RUNAWAY * _some(rng, words, 0.01)), -10),
    '0.5 % run away, and then 0.6 %': (lambda rng, words: (RUNAWAY * _some(rng, words, 0.005), RUNAWAY * _some(rng, words, 0.006)), -1),
    '0.1 % run away, and nothing else changes': (lambda rng, words: (0, RUNAWAY * _some(rng, words, 0.001)), -1)}


def _passes(task: Speech, words: np.ndarray, errors: list[np.ndarray], floor: float) -> bool:
    before, after = ({'word_errors': column, 'words': words} for column in errors)
    change = task.statistic.difference(before, after)
    if change is None or excess_over(change.gains, change.sizes, floor / 100, 0.05, reach=change.reach) <= 0: return False  # the quick way
    return change.n >= change.least_items and judgement(Rule(floor), change).verdict == 'pass'


def _run(rng: np.random.Generator, added: Added, floor: float, n: int) -> tuple[bool, bool]:
    "Whether one sample passes by default, and with the wider interval of `runaway`."
    words = rng.negative_binomial(3, 3 / (3 + WORDS), n)
    shared = rng.binomial(words, 0.05)
    errors = [shared + more for more in added(rng, words)]
    passes = _passes(Speech(), words, errors, floor)
    return passes, passes and _passes(Speech(runaway=RUNAWAY), words, errors, floor)


def speech_false_passes() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    for name, (added, floor) in _CASES.items():
        for n in (100, 500, 2000):
            plain, wide = 100 * np.mean([_run(rng, added, floor, n) for _ in range(RUNS)], 0)
            yield Figure(f'% passed at the floor, WER, {name}, {n:,} utterances', plain, f'{wide:.1f} with runaway={RUNAWAY}', at_most=5)


BENCHMARKS = [speech_false_passes]
