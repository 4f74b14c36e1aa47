"""One reference and two GGUF candidates, beside `llama-perplexity`.

It needs `llama-perplexity` and `llama-quantize` on the PATH (conda-forge's `llama.cpp`), and downloads SmolLM2.
"""
import json, re, shutil, subprocess, sys, time
from collections.abc import Iterator
from pathlib import Path
from pydoc_data.topics import topics
from tempfile import TemporaryDirectory

import torch

from .measure import Figure

MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct'
KINDS = ('Q8_0', 'Q4_0')
WINDOWS = 10


def _write_reference(path: Path) -> None:
    import transformers

    from fastermodels.demo.llama import tiny_gguf
    model = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    tokenizer, config = transformers.AutoTokenizer.from_pretrained(MODEL), model.config
    sizes = {'context_length': config.max_position_embeddings, 'embedding_length': config.hidden_size,
             'feed_forward_length': config.intermediate_size, 'block_count': config.num_hidden_layers,
             'attention.head_count': config.num_attention_heads, 'attention.head_count_kv': config.num_key_value_heads,
             'attention.layer_norm_rms_epsilon': config.rms_norm_eps, 'rope.freq_base': float(config.rope_parameters['rope_theta'])}
    ids, merges = range(len(tokenizer)), json.loads(tokenizer.backend_tokenizer.to_str())['model']['merges']
    words = {'pre': 'smollm', 'tokens': tokenizer.convert_ids_to_tokens(ids), 'merges': [' '.join(pair) for pair in merges],
             'token_type': [3 if i in tokenizer.added_tokens_decoder else 1 for i in ids],
             'bos_token_id': config.bos_token_id, 'eos_token_id': config.eos_token_id}
    tiny_gguf(path, 'F16', model, {f'llama.{key}': sizes[key] for key in sizes} | {f'tokenizer.ggml.{key}': words[key] for key in words})


def _run(folder: Path, *words: object) -> tuple[float, str]:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, words)), cwd=folder, capture_output=True, text=True, errors='replace')
    if done.returncode not in (0, 3): raise RuntimeError(done.stderr[-2000:])  # 3 is a candidate that does not pass
    return time.perf_counter() - start, done.stdout


def against_llama_perplexity() -> Iterator[Figure]:
    if not all(map(shutil.which, ('llama-perplexity', 'llama-quantize'))):
        print("against_llama_perplexity is left out: put llama-perplexity and llama-quantize (conda-forge's llama.cpp) on the PATH.")
        return
    with TemporaryDirectory() as name:
        folder, files = Path(name), [f'{kind}.gguf' for kind in KINDS]
        (folder/'text.txt').write_text(' '.join(' '.join(topics[key] for key in sorted(topics)).split())[:3000 * WINDOWS], 'utf-8')
        _write_reference(folder/'f16.gguf')
        for kind, file in zip(KINDS, files, strict=True): _run(folder, 'llama-quantize', 'f16.gguf', file, kind)
        common = ('llama-perplexity', '-f', 'text.txt', '--no-escape', '-c', 512, '--chunks', WINDOWS, '-t', torch.get_num_threads(),
                  '--kl-divergence-base', 'logits')
        runs = [_run(folder, *common, '-m', 'f16.gguf'), *(_run(folder, *common, '-m', file, '--kl-divergence') for file in files)]
        ours, printed = _run(folder, sys.executable, '-m', 'fastermodels', 'compare', 'f16.gguf', *files, '--task', 'language-model',
                             '--data', 'text.txt', '--convention', 'llama.cpp', '--limit', WINDOWS, '--json')
        written = (folder/'logits').stat().st_size
    theirs = sum(seconds for seconds, _ in runs)
    found = [candidate['perplexity'] for candidate in json.loads(printed)['candidates'].values()]
    stated = [float(re.findall(r'Mean PPL\(Q\) +: +([\d.]+)', output)[0]) for _, output in runs[1:]]
    perplexities = ', '.join(f'{kind} {a:.3f} and {b:.3f}' for kind, a, b in zip(KINDS, found, stated, strict=True))
    yield Figure('fastermodels compare / three runs of llama-perplexity', ours / theirs,
                 f'{ours:.1f} s and {theirs:.1f} s for {WINDOWS} windows, start-up included; it wrote {written / 1e6:.0f} MB of logits; '
                 f'perplexity of {perplexities}', at_most=1)


BENCHMARKS = [against_llama_perplexity]
