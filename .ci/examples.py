"Runs the README's example, or the first example of an extra, in this environment. `extras` lists those."
import json, re, sys
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).parents[1]

# The page of each extra, and a text in the last cell to run.
PAGES = {
    'detection': ('detection', 'compare('),
    'executorch': ('executorch', 'verify_backend('),
    'litert': ('backends', 'verify_backend('),
    'openvino': ('openvino', 'compare('),
    'parquet': ('elsewhere', '.parquet'),
    'speech': ('speech', 'compare('),
    'text': ('text', 'compare('),
}
# Their examples need the reader's own files, so these are the same calls on small models.
STAND_INS = {
    'gguf': '''from fastermodels import compare
from fastermodels.demo.llama import tiny_gguf
from fastermodels.tasks import LanguageModel
reference, candidate = (tiny_gguf(Path(f'{kind}.gguf'), kind) for kind in ('F32', 'Q8_0'))
assert compare(reference, candidate, ['It goes on and on. ' * 400], floor=-20, task=LanguageModel(window=32))''',
    'torchao': '''from fastermodels import repair
from fastermodels.demo import fashion
assert repair(fashion.fashion_model(), 'torchao-int8', fashion.FashionImages(), floor=-2, limit=1000, cost='bytes')''',
}


def first_example(page: str, last: str) -> list[str]:
    cells = json.loads((ROOT/f'nbs/guide/{page}.ipynb').read_text('utf-8'))['cells']
    sources = [''.join(cell['source']) for cell in cells if cell['cell_type'] == 'code']
    sources = [source for source in sources if '#| eval: false' not in source]
    return sources[:1 + next(place for place, source in enumerate(sources) if last in source)]


def sources_of(name: str) -> list[str]:
    if name == 'readme': return re.findall(r'^``` python\n(.*?)^```', (ROOT/'README.md').read_text('utf-8'), re.S | re.M)
    return [STAND_INS[name]] if name in STAND_INS else first_example(*PAGES[name])


if sys.argv[1] == 'extras':
    (settings := ConfigParser()).read(ROOT/'settings.ini', encoding='utf-8')
    print(*(name for name in settings['extras'] if name != 'dev'))
else:
    sources = sources_of(sys.argv[1])
    assert sources, 'there is no example'
    exec('\n'.join(sources), {'Path': Path})
