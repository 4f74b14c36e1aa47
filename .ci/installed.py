"Checks the package that is installed in this environment, which has none of its extras."
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import fastermodels


def names_its_extra(extra: str, function_name: str, *args: object, **options: object) -> bool:
    try: getattr(fastermodels, function_name)(*args, **options)
    except ImportError as error: return f"the extra '{extra}'" in str(error)
    return False


home = Path(fastermodels.__file__).parent
assert home.is_relative_to(sys.prefix), f'{home} is not the installed package'
assert (home/'py.typed').is_file() and (home/'demo/assets/NOTICE').is_file()
assert version('fastermodels') == fastermodels.__version__
assert not any(map(find_spec, ('ai_edge_litert', 'transformers', 'llama_cpp', 'pycocotools', 'jiwer', 'nbdev', 'manual')))

for name in fastermodels.__all__: assert callable(getattr(fastermodels, name)), name

samples = Path(__file__).parents[1]/'nbs/tests/formats/1'
assert names_its_extra('litert', 'params', samples/'tflite/model.tflite')
assert names_its_extra('text', 'make_cases', 'org/model')
assert names_its_extra('detection', 'evaluate', print, [], task='detection')
assert names_its_extra('speech', 'evaluate', lambda audio: ['yes'], [('yes.wav', 'yes')], task='speech')
with TemporaryDirectory() as folder:
    (file := Path(folder)/'model.gguf').write_bytes(b'GGUF')
    assert names_its_extra('gguf', 'params', file)
assert fastermodels.gate(samples/'onnx', floor=-70), 'the gate does not run from the installed package'
print(f'All {len(fastermodels.__all__)} public names import, the gate runs, and each missing extra is named.')
