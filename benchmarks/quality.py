"Records and prediction tables."
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastermodels import Evaluation

from .measure import Figure, median_seconds


def _write_table(path: Path, n: int) -> Path:
    rows = [{'id': f'n{i % 1000:08}/val_{i * 7919 % n}.JPEG', 'label': i % 1000, 'prediction': i * i % 1000} for i in range(n)]
    as_csv = ['id,label,prediction', *(','.join(map(str, row.values())) for row in rows)]
    path.write_text('\n'.join(as_csv if path.suffix == '.csv' else map(json.dumps, rows)))
    return path


def table_scaling() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        for kind in ('csv', 'jsonl'):
            paths = [_write_table(Path(folder)/f'{n}.{kind}', n) for n in (50_000, 500_000)]
            small, large = median_seconds(*(partial(Evaluation.load, path) for path in paths), rounds=7)
            yield Figure(f'{kind}, 500,000 rows / 50,000 rows', large / small, f'{large:.2f} s and {small:.2f} s; the target is about 10')


BENCHMARKS = [table_scaling]
