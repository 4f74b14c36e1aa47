"""The tasks that `task=` takes. A string stands for one of these with its defaults."""

from importlib import import_module as _import_module

_HOMES = {'Classification': 'classification', 'Agreement': 'agreement', 'Embedding': 'embedding', 'Metric': 'metric'}


def __getattr__(name: str) -> object:
    if name not in _HOMES: raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(_import_module(f'.{_HOMES[name]}', __name__), name)


def __dir__() -> list[str]: return sorted({*globals(), *_HOMES})
