"""The tasks that `task=` takes. A string stands for one of these with its defaults."""

from importlib import import_module as _import_module

# Each name with its class, which is in the module of that name. None is imported before it is asked for.
NAMED = {'classification': 'Classification', 'agreement': 'Agreement', 'embedding': 'Embedding', 'language-model': 'LanguageModel',
         'detection': 'Detection', 'segmentation': 'Segmentation', 'speech': 'Speech'}
_HOMES = {task: name.replace('-', '_') for name, task in NAMED.items()} | {'Metric': 'metric'}


def __getattr__(name: str) -> object:
    if name not in _HOMES: raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(_import_module(f'.{_HOMES[name]}', __name__), name)


def __dir__() -> list[str]: return sorted({*globals(), *_HOMES})
