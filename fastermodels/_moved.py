"""Keeps each public name importable from a module that once held it."""
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

# Each module that a release had and that is gone, with its public names.
MOVED: dict[str, list[str]] = {
    'fastermodels.quality': [],
    'fastermodels.quality.running': ['evaluate', 'compare'],
    'fastermodels.quality.blaming': ['blame'],
    'fastermodels.quality.evaluation': ['Evaluation'],
    'fastermodels.quality.comparison': ['Comparison'],
    'fastermodels.parity.text_cases': ['load_cases'],
    'fastermodels.parity.text_making': ['make_cases'],
    'fastermodels.parity.text_running': ['run_suite'],
    'fastermodels.parity.text_scoring': ['score_suite'],
    'fastermodels.parity.text_choosing': ['choose_backend', 'with_cpu_fallback'],
}


class _Importer:
    "Python asks it last, and it answers only for the modules in `MOVED`."
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None: return None

    def exec_module(self, module: ModuleType) -> None:
        for name in MOVED[module.__name__]: setattr(module, name, getattr(sys.modules['fastermodels'], name))


def install() -> None: sys.meta_path.append(_Importer())
