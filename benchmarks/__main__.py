"Runs every benchmark, or those named as arguments."
import os, platform, sys, warnings

os.environ.update(ORT_DISABLE_TELEMETRY='1', OPENVINO_TELEMETRY_OPTOUT='1')  # the second covers NNCF

import torch

from . import (blame, conversions, core, cost, detection, gguf_files, language, parity, passes, publish, quality, repair,
               runtimes, segmentation, speech, tasks)

warnings.simplefilter('ignore')
modules = (core, cost, quality, passes, tasks, language, gguf_files, detection, segmentation, speech, blame, conversions, repair, parity,
           runtimes, publish)
benchmarks = {benchmark.__name__: benchmark for module in modules for benchmark in module.BENCHMARKS}
if unknown := set(sys.argv[1:]) - set(benchmarks): sys.exit(f'No benchmark is called {sorted(unknown)}. There are: {list(benchmarks)}.')
print(f'{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, torch {torch.__version__}')
for name in sys.argv[1:] or benchmarks:
    for figure in benchmarks[name](): print(figure, flush=True)
