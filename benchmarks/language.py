"Language models: the coverage of their interval, the cost of their pass, and what they keep."
import math, tempfile, time
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from fastermodels import compare
from fastermodels.tasks import LanguageModel

from .measure import Figure, median_seconds, run_python

RUNS = 1000
MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct'


def _rises(rng: np.random.Generator, correlation: float, ruined: float) -> np.ndarray:
    "Each token's rise in loss, in 100 windows. Its mean is 0.01 nats, from all windows alike or from a `ruined` share of them."
    means = 0.01 / ruined * (rng.random((100, 1)) < ruined)
    shared, own = rng.normal(size=(100, 1)), rng.normal(size=(100, 255))
    return means + 0.15 * math.sqrt(correlation) * shared + 0.15 * math.sqrt(1 - correlation) * own


def perplexity_coverage() -> Iterator[Figure]:
    rng, truth = np.random.default_rng(0), -100 * math.expm1(0.01)
    before = {'loss': np.full(100, 3.0 * 255), 'tokens': np.full(100, 255)}
    cases = {'independent tokens': (0, 1), 'correlation 0.01': (0.01, 1), 'correlation 0.05': (0.05, 1), 'correlation 0.2': (0.2, 1),
             'all the loss in 5 % of the windows': (0.01, 0.05)}
    for name, case in cases.items():
        runs = []
        for _ in range(RUNS):
            rises = _rises(rng, *case)
            delta = LanguageModel.statistic.difference(before, before | {'loss': before['loss'] + rises.sum(1)}).delta(0.05)
            excess, margin = rises.mean() - 0.01, 1.96 * rises.std(ddof=1) / math.sqrt(rises.size)
            runs.append([delta.lo <= truth <= delta.hi, abs(excess) <= margin, delta.lo > truth, excess < -margin])
        ours, by_token, passed, passed_by_token = 100 * np.mean(runs, 0)
        yield Figure(f'% covered by the interval over windows, {name}', ours, f'over tokens {by_token:.1f}; passed at the floor '
                     f'{passed:.1f}, and over tokens {passed_by_token:.1f}', at_least=95 - 200 * math.sqrt(0.05 * 0.95 / RUNS))


def language_pass(windows: int = 24) -> Iterator[Figure]:
    "The shortest run that can pass has 100 windows. It is timed as a run of one, and 99 times the cost of each further window."
    from transformers import AutoModelForCausalLM
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    twin, text = deepcopy(model), (Path(__file__).parents[1]/'CONTRIBUTING.md').read_text() * 30
    task, forwards = LanguageModel(256), []
    for one in (model, twin):  # the forwards are timed inside the run, so that a noisy machine hurts both figures alike
        one.register_forward_pre_hook(lambda *_: forwards.append(-time.perf_counter()))
        one.register_forward_hook(lambda *_: forwards.append(time.perf_counter()))

    def seconds(limit: int) -> tuple[float, float]:
        forwards.clear()
        (whole,) = median_seconds(lambda: compare(model, twin, text, task=task, limit=limit), rounds=1, warm_up=False)
        return whole, sum(forwards)

    seconds(1)  # imports
    (first, first_bare), (whole, bare) = seconds(1), seconds(windows)
    more = 99 / (windows - 1)
    ratio = (first + more * (whole - first)) / (first_bare + more * (bare - first_bare))
    yield Figure('compare / the bare forwards, language-model', ratio,
                 f'two SmolLM2-135M on 100 windows of 256 tokens, from {whole:.1f} s and {bare:.1f} s on {windows}, and {first:.1f} s and '
                 f'{first_bare:.1f} s on one', at_most=1.1)


_GROWTH = '''
import gc, sys, warnings, numpy as np, torch, transformers
from fastermodels import compare
from fastermodels.tasks import LanguageModel
warnings.simplefilter('ignore')
tokenizer, words = transformers.AutoTokenizer.from_pretrained(sys.argv[1]), np.array([' river', ' the', ' of', ' farmer', ' walked'])
row = torch.randn(len(tokenizer))
def model(ids): return row.repeat(*ids.shape, 1)
def run(window, tokens):
    text = ''.join(np.random.default_rng(0).choice(words, tokens))
    compare(model, model, text, task=LanguageModel(window), tokenizer=tokenizer, limit=tokens)
    gc.collect()
    return int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) * 1024 / 1e6
before = run(2, 300)  # with the tokenizer, and next to no logits
print(run(512, 4096) - before, run(512, 40_960) - before)
'''  # Linux only


def language_growth() -> Iterator[Figure]:
    small, large = map(float, run_python(_GROWTH, MODEL).split())
    logits = 2 * 512 * 49152 * 4 / 1e6
    yield Figure('peak memory beyond the models / one window of logits for each, language-model', large / logits,
                 f'{large:.0f} and {logits:.0f} MB; a third window would make it 1.5', at_most=1.1)
    yield Figure('peak memory at ten times the text, language-model', large / small, f'{large:.0f} and {small:.0f} MB', at_most=1.1)


def language_record() -> Iterator[Figure]:
    torch.manual_seed(0)
    table = torch.randn(500, 500)
    candidates = {f'{digits} digits': lambda ids, digits=digits: table[ids].round(decimals=digits) for digits in range(3)}
    result = compare(lambda ids: table[ids], candidates, [torch.randint(500, (586, 512))], task='language-model')
    with tempfile.TemporaryDirectory() as folder:
        result.save(path := Path(folder)/'result.json')
        yield Figure('MB of a saved comparison, 300,000 tokens', path.stat().st_size / 1e6, 'a reference and three candidates', at_most=1)


BENCHMARKS = [perplexity_coverage, language_pass, language_growth, language_record]
