"""`repair`: its builds with planted faults, its false passes, and NNCF's search beside it.

The networks for images need `PHOTOS`, a folder of at least 200 photos such as ImageNet's, with or without sub-folders.
"""
import logging, os, re, tempfile, time, zlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
import torch
from scipy.special import log_softmax
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from fastermodels import compare, profile, repair
from fastermodels.data.folders import ImageFiles
from fastermodels.data.images import Preprocess

from .measure import Figure
from .models import bare


class Residual(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(32, 32) for _ in range(50))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        for layer in self.layers: x = x + 0.3 * layer(x).tanh()
        return x


def _with_faults(model: Residual, faults: list[str]) -> Callable[[list[str]], nn.Module]:
    "Rounds the weights to 8 bits, and those of the `faults` to 2."
    def build(keep_float: list[str]) -> nn.Module:
        copy = deepcopy(model)
        for name, layer in copy.layers.named_modules(prefix='layers'):
            if not isinstance(layer, nn.Linear) or name in keep_float: continue
            scale = layer.weight.abs().max() / (1 if name in faults else 127)
            layer.weight.copy_((layer.weight / scale).round() * scale)
        return copy
    return build


def planted_repairs() -> Iterator[Figure]:
    exact, builds = 0, []
    for seed in range(30):
        torch.manual_seed(seed)
        model = Residual().eval().requires_grad_(False)
        faults = [f'layers.{i}' for i in torch.randperm(50)[:1 + seed % 3].tolist()]
        fix = repair(model, _with_faults(model, faults), TensorDataset(torch.randn(3000, 32)), -2, 'agreement', seed)
        exact += bool(fix) and set(fix.kept_float) == set(faults)
        builds.append(len(fix.trials))
    yield Figure('repairs that keep exactly the 1 to 3 planted faults of 50 layers', exact, 'of 30', at_least=30)
    yield Figure('the most builds that one took', max(builds), f'the median is {np.median(builds):g}', at_most=15)


def _at_the_floor(run: int, n: int) -> Callable[[list[str]], Any]:
    "Every model that it builds is wrong on each item with a chance of 5 %, by a luck of its own."
    def build(keep_float: list[str]) -> Any:
        wrong = np.random.default_rng([run, zlib.crc32(repr(sorted(keep_float)).encode())]).random(n) < 0.05
        return lambda items: (items.numpy() + wrong[items.numpy()]) % 10
    return build


def false_repairs(runs: int = 2000, n: int = 1000) -> Iterator[Figure]:
    items = torch.arange(n)
    data, layers, passed, on_search, by_estimate = [(items, items % 10)], [f'layer {i}' for i in range(50)], 0, 0, 0
    for run in range(runs):
        fix = repair(lambda items: items % 10, _at_the_floor(run, n), data, -5, seed=run, layers=layers)
        searched = items[fix.search_indices]
        seen = compare(lambda items: items % 10, fix.model, [(searched, searched % 10)], -5)
        passed += bool(fix)
        on_search += bool(seen)
        by_estimate += next(iter(seen.values())).delta.delta > -5
    yield Figure('repairs that pass when every find is at the floor, %', 100 * passed / runs,
                 f'of {runs:,}. Judged on the items of the search: {100 * on_search / runs:.1f} % by the interval, and '
                 f'{100 * by_estimate / runs:.1f} % by the estimate', at_most=2.5)


class Network(NamedTuple):
    name: str
    load: Callable[[], nn.Module]
    items: Callable[[], torch.Tensor | None]
    quantizer: str
    task: str
    floor: float
    seeds: int


class Pooled(nn.Module):
    def __init__(self, name: str) -> None:
        from transformers import AutoModel
        super().__init__()
        self.encoder = AutoModel.from_pretrained(name)

    def forward(self, x: torch.Tensor) -> torch.Tensor: return self.encoder(x).pooler_output


def _resnet() -> nn.Module:
    import timm
    return timm.create_model('resnet18.a1_in1k', pretrained=True)


def _photos() -> torch.Tensor | None:
    if 'PHOTOS' not in os.environ: return None
    return next(iter(DataLoader(ImageFiles(Path(os.environ['PHOTOS']), Preprocess(), True, False), 200)))[0]


SENTIMENT = 'distilbert/distilbert-base-uncased-finetuned-sst-2-english'


class Sentiment(nn.Module):
    def __init__(self) -> None:
        from transformers import AutoModelForSequenceClassification
        super().__init__()
        self.classifier = AutoModelForSequenceClassification.from_pretrained(SENTIMENT, attn_implementation='eager')

    def forward(self, x: torch.Tensor) -> torch.Tensor: return self.classifier(x, attention_mask=(x != 0).long()).logits


def _sentences() -> torch.Tensor:
    "1,200 from the reference manual that comes with Python, as 32 tokens each."
    from pydoc_data.topics import topics
    from transformers import AutoTokenizer
    found = re.findall(r'(?<=\. )[A-Z][a-z][^.]{30,160}\.', ' '.join(' '.join(topics.values()).split()))
    tokenizer = AutoTokenizer.from_pretrained(SENTIMENT)
    return tokenizer(list(dict.fromkeys(found))[:1200], padding='max_length', truncation=True, max_length=32, return_tensors='pt').input_ids


RESNET = Network('ResNet-18', _resnet, _photos, 'onnx-int8', 'agreement', -20, seeds=5)
DINO = Network('DINOv2-small', lambda: Pooled('facebook/dinov2-small'), _photos, 'onnx-int8-static', 'embedding', -10, seeds=1)
DISTILBERT = Network('DistilBERT', Sentiment, _sentences, 'onnx-int8-static', 'agreement', -2, seeds=1)


def _likeness(task: str, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    if task == 'agreement': return (ours.argmax(1) == theirs.argmax(1)).astype(float)
    return (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)


def _outputs(path: Path, items: torch.Tensor) -> np.ndarray:
    run = bare(path)
    return np.concatenate([run(batch)[0] for batch in items.split(16)])


def _by_nncf(network: Network, source: Path, items: torch.Tensor, target: Path) -> None:
    "NNCF's search on these `items`, with the floor as its largest drop."
    import nncf
    nncf.set_log_level(logging.ERROR)
    truth = _outputs(source, items)

    def validate(model: onnx.ModelProto, indices: Any) -> tuple[float, list[float]]:
        onnx.save(model, target)
        rows = list(indices)
        likeness = _likeness(network.task, truth[rows], _outputs(target, items[rows]))
        return float(likeness.mean()), likeness.tolist()

    data = nncf.Dataset(range(len(items)), lambda row: {'x': items[row][None].numpy()})
    kind = nncf.ModelType.TRANSFORMER if network is not RESNET else None
    onnx.save(nncf.quantize_with_accuracy_control(onnx.load(source), data, data, validate, max_drop=-network.floor / 100, model_type=kind,
                                                  subset_size=len(items)), target)


def _float_share(path: Path, item: torch.Tensor) -> float:
    "Of the MACs, by the operators that ONNX Runtime really runs."
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path.with_name('as_run.onnx'))
    onnxruntime.InferenceSession(path, options)
    return profile(options.optimized_model_filepath, item, strict=False).precision.get('float32', 0)


def _one_split(network: Network, source: Path, items: torch.Tensor, seed: int) -> Iterator[list[float]]:
    "For each tool: its seconds, its likeness and its KL on the unseen items, and its share of float."
    start = time.perf_counter()
    fix = repair(source, network.quantizer, DataLoader(TensorDataset(items), 16), network.floor, network.task, seed)
    middle = time.perf_counter()
    _by_nncf(network, source, items[fix.search_indices], source.with_name('nncf.onnx'))
    seconds = middle - start, time.perf_counter() - middle
    print(f'    seed {seed}: {fix.verdict} after {len(fix.trials)} builds of {sum(trial.seconds for trial in fix.trials):.1f} s in all, '
          f'{len(fix.kept_float)} layers in float')
    unseen = items[np.setdiff1d(np.arange(len(items)), fix.search_indices)]
    truth = _outputs(source, unseen)
    for path, took in zip((Path(fix.model._model_path), source.with_name('nncf.onnx')), seconds, strict=True):
        outputs = _outputs(path, unseen)
        log_p, log_q = log_softmax(truth, 1), log_softmax(outputs, 1)
        kl = (np.exp(log_p) * (log_p - log_q)).sum(1).mean()
        yield [took, 100 * _likeness(network.task, truth, outputs).mean(), kl, 100 * _float_share(path, items[:1])]


def _against_nncf(network: Network) -> Iterator[Figure]:
    if (items := network.items()) is None: return print(f'{network.name} beside NNCF: left out. Set PHOTOS to a folder of photos.')
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder)/'float.onnx'
        torch.onnx.export(network.load().eval(), (items[:2],), source, input_names=['x'], dynamic_axes={'x': {0: 'batch'}}, dynamo=False)
        ours, theirs = np.mean([list(_one_split(network, source, items, seed)) for seed in range(network.seeds)], 0)
    yield Figure(f"{network.name}: repair's time, with its verdict, over NNCF's", ours[0] / theirs[0],
                 f'{ours[0]:.1f} s and {theirs[0]:.1f} s, means of {network.seeds} splits', at_most=1)
    kl = f'; KL {ours[2]:.4f} and {theirs[2]:.4f}' * (network.task == 'agreement')
    yield Figure(f"{network.name}: {network.task} on unseen items, less NNCF's, in points", ours[1] - theirs[1],
                 f'{ours[1]:.2f} and {theirs[1]:.2f}{kl}', at_least=0)
    yield Figure(f"{network.name}: MACs in float, less NNCF's, in points", ours[3] - theirs[3], f'{ours[3]:.2f} and {theirs[3]:.2f} %',
                 at_most=0)


def resnet_beside_nncf() -> Iterator[Figure]: return _against_nncf(RESNET)
def dino_beside_nncf() -> Iterator[Figure]: return _against_nncf(DINO)
def distilbert_beside_nncf() -> Iterator[Figure]: return _against_nncf(DISTILBERT)


BENCHMARKS = [planted_repairs, false_repairs, resnet_beside_nncf, dino_beside_nncf, distilbert_beside_nncf]
