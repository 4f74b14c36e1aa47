"""Every function, class, method and attribute that later releases must keep.

The site and the test of the signatures both read this list.
"""
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import fastermodels

# The results that the public functions return, by module. A caller reads these and never makes one.
_RESULTS = {
    'cost.profiling': ['Profile', 'LiveTensor'],
    'cost.layers': ['Layer'],
    'cost.timings': ['Latency', 'Timing'],
    'results.candidate': ['Candidate'],
    'tasks.classes': ['PerClass', 'ClassRow'],
    'layer_errors.diagnosis': ['Blame', 'BlamedLayer'],
    'repairing.outcome': ['Repair'],
    'repairing.trials': ['Trial'],
    'parity.verifying': ['Verification'],
    'parity.golden': ['GoldenCheck', 'OutputCheck'],
    'prompt_suite.cases': ['Cases', 'TextCase'],
    'prompt_suite.scoring': ['SuiteScore', 'VariantScore', 'CaseFailure'],
    'publish.checks': ['Gate', 'Check'],
}
# The classes whose constructor is public too.
_CONSTRUCTED = ('PairedDelta', 'Metric', 'GoldenDataKeyError', 'FasterModel', 'Measurement')


def public_modules() -> dict[str, str]:
    "The module, within the package, of each public name and each class of result."
    return fastermodels._HOMES | {name: module for module, names in _RESULTS.items() for name in names}


def entry_path(name: str) -> str:
    "The page and the anchor of the public `name`, from the top of the site."
    return f"{public_modules()[name].replace('.', '/')}.ipynb#{name}"


def public_object(name: str) -> Any:
    "The function or the class that has the public `name`."
    return getattr(import_module(f'fastermodels.{public_modules()[name]}'), name)


def _public(owner: type, names: Iterable[str]) -> list[str]:
    "Those of `names` that have no leading underscore, and that `owner` does not keep for other layers in its tuple `_internal`."
    internal = getattr(owner, '_internal', ())
    return [name for name in names if not name.startswith('_') and name not in internal]


def attributes(owner: type) -> list[str]:
    "The public fields and properties of a class."
    stored = [part.name for part in fields(owner)] if is_dataclass(owner) else list(inspect.get_annotations(owner))
    computed = [name for name in dir(owner) if isinstance(inspect.getattr_static(owner, name), (property, cached_property))]
    return _public(owner, stored + computed)


def methods(owner: type) -> list[str]:
    "The public methods that a class defines itself, and the one that every result with a verdict inherits."
    names = [*vars(owner), *(['assert_passes'] if hasattr(owner, 'assert_passes') else [])]
    return [name for name in _public(owner, names) if inspect.isroutine(getattr(owner, name)) and name not in attributes(owner)]


def parameters(function: Any) -> list[inspect.Parameter]:
    "The parameters of `function` without their annotations: names, order and defaults are what a caller depends on."
    return [one.replace(annotation=one.empty) for one in inspect.signature(function).parameters.values() if one.name != 'self']


def signature(name: str, function: Any) -> str:
    "How `function` is called, such as `wilson(k, n, z=1.96)`."
    return f'{name}{inspect.Signature(parameters(function))}'


def callables(name: str) -> Iterator[tuple[str, Any]]:
    "What can be called of the public `name`: itself, and its methods."
    found = public_object(name)
    if not inspect.isclass(found) or name in _CONSTRUCTED: yield name, found
    if inspect.isclass(found): yield from ((f'{name}.{method}', getattr(found, method)) for method in methods(found))
