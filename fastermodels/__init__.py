"""Is the faster model still the same model, and what did it buy?"""

__version__ = "0.1.0"

from importlib import import_module as _import_module

from . import _moved

# Each public name and its module. A name is imported on first use, so that the statistics load without torch.
_HOMES = {
    'predictions': 'eval',
    'correct_vector': 'eval',
    'wilson': 'stats.proportion',
    'paired_delta': 'stats.paired',
    'PairedDelta': 'stats.paired',
    'agreement': 'stats.paired',
    'params': 'cost.counts',
    'macs': 'cost.counts',
    'peak_activation_bytes': 'cost.counts',
    'profile': 'cost.profiling',
    'latency': 'cost.stopwatch',
    'evaluate': 'comparing.running',
    'compare': 'comparing.running',
    'blame': 'layer_errors.blaming',
    'repair': 'repairing.running',
    'Metric': 'tasks.metric',
    'Evaluation': 'results.evaluation',
    'Comparison': 'results.comparison',
    'verify_backend': 'parity.verifying',
    'write_golden': 'parity.golden',
    'check_golden': 'parity.golden',
    'GoldenDataKeyError': 'parity.golden_files',
    'emit_test_case': 'parity.emitting',
    'load_cases': 'prompt_suite.cases',
    'make_cases': 'prompt_suite.cases',
    'run_suite': 'prompt_suite.running',
    'score_suite': 'prompt_suite.scoring',
    'choose_backend': 'prompt_suite.choosing',
    'with_cpu_fallback': 'prompt_suite.choosing',
    'FasterModel': 'publish.model',
    'Measurement': 'publish.measurements',
    'append_measurement': 'publish.measurements',
    'read_measurements': 'publish.measurements',
    'model_card': 'publish.cards',
    'gate': 'publish.gating',
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES: raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    globals()[name] = getattr(_import_module(f'.{_HOMES[name]}', __name__), name)
    return globals()[name]


def __dir__() -> list[str]: return sorted({*globals(), *_HOMES})


_moved.install()
