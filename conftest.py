"""Runs the notebooks under pytest, each in a process of its own.

A notebook in `nbs/tests` is one test per code cell, each run on its own after the first (set-up) cell and named by the line above it.
Any other notebook is one test. Cells marked `#| slow` download models or run whole programs, and run only with `--slow`.
"""
import gc
import multiprocessing
import os
import traceback
from pathlib import Path
from unittest import SkipTest

import pytest
from fastcore.nbio import read_nb

os.environ.update(ORT_DISABLE_TELEMETRY='1', OPENVINO_TELEMETRY_OPTOUT='1')  # tests call both runtimes and NNCF themselves

CELL_TIMEOUT = 600
NO_GPU = 'needs a GPU'
PROCESSES = multiprocessing.get_context('forkserver')
# Imported once, not once per notebook. ONNX Runtime is not among them: it must not start before its telemetry is switched off.
PROCESSES.set_forkserver_preload(['torch', 'torchvision', 'execnb.shell', 'matplotlib.pyplot', 'matplotlib.backends.backend_agg', 'onnx',
                                  'onnx_ir', 'scipy.stats', 'pandas', 'huggingface_hub.repocard', 'hypothesis', 'pydantic.main'])


def serve(pipe, folder):
    "In the child: run each `(sources, keep)` request, and answer `(status, text)`. Names defined without `keep` are forgotten."
    from execnb.shell import CaptureShell
    gc.freeze()  # or every full collection would walk, and copy, all that was imported
    os.chdir(folder)
    shell = CaptureShell(folder)
    while request := pipe.recv():
        sources, keep = request
        before, answer = dict(shell.user_ns), ('passed', '')
        for source in sources:
            shell.run(source)
            if isinstance(shell.exc, SkipTest): answer = 'skipped', str(shell.exc)
            elif shell.exc: answer = 'failed', f'{source}\n\n' + ''.join(traceback.format_exception(shell.exc))
            if shell.exc: break
        if not keep:
            shell.user_ns.clear()
            shell.user_ns.update(before)
        pipe.send(answer)


def has_gpu():
    import torch
    return torch.cuda.is_available()


class Notebook(pytest.File):
    def collect(self):
        cells, slow = read_nb(self.path).cells, self.config.getoption('slow')
        left_out = 'rebuild', 'eval', *['slow'] * (not slow)  # `eval: false` marks a cell that needs the reader's own files
        code = [cell for cell in cells if cell.cell_type == 'code' and not any(map(cell.has_directive, left_out))]
        if self.path.parent.name != 'tests':
            self.set_up = []
            if any(not slow or cell.has_directive('slow') for cell in code): yield Cells.from_parent(self, name='page', cells=code)
            return
        self.set_up = code[:1]
        for cell in code[1:]:
            name = cells[cell.idx_ - 1].source.splitlines()[-1].replace('::', ':')
            if cell.has_directive('slow') == slow: yield Cells.from_parent(self, name=name, cells=[cell])

    def setup(self):
        self.pipe, theirs = PROCESSES.Pipe()
        self.process = PROCESSES.Process(target=serve, args=(theirs, self.path.parent))
        self.process.start()
        theirs.close()
        self.run(self.set_up, keep=True)

    def run(self, cells, keep=False):
        self.pipe.send(([cell.source for cell in cells], keep))
        if not self.pipe.poll(CELL_TIMEOUT):
            self.process.kill()
            pytest.fail(f'No answer after {CELL_TIMEOUT} s.', pytrace=False)
        status, text = self.pipe.recv()
        if status == 'skipped' and not os.environ.get('CI'): pytest.skip(text)
        if status != 'passed': pytest.fail(text if status == 'failed' else f'A skip is a failure in CI: {text}', pytrace=False)

    def teardown(self):
        if self.process.is_alive(): self.pipe.send(None)
        self.process.join(10)
        self.process.kill()


class Cells(pytest.Item):
    def __init__(self, *, cells, **kwargs):
        super().__init__(**kwargs)
        self.cells = cells

    def runtest(self):
        if any(cell.has_directive('gpu') for cell in self.cells) and not has_gpu(): pytest.skip(NO_GPU)
        self.parent.run(self.cells)

    def reportinfo(self): return self.path, 0, self.name


def pytest_addoption(parser):
    parser.addoption('--slow', action='store_true', help='run the cells marked slow, in place of the others')


def pytest_collect_file(file_path: Path, parent):
    if file_path.suffix == '.ipynb': return Notebook.from_parent(parent, path=file_path)
