"What the test notebooks share."
import io, logging, shutil, subprocess, sys, warnings
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from unittest import SkipTest

import numpy as np
import torch
from torch import nn

from fastermodels.cli.main import main
from fastermodels.core.messages import FastermodelsWarning
from fastermodels.results.evaluation import evaluation_of
from fastermodels.tasks.classes import class_answers


def same(actual, expected):
    "Equal in shape and in every value; nothing is broadcast."
    assert np.shape(actual) == np.shape(expected), (np.shape(actual), np.shape(expected))
    np.testing.assert_array_equal(actual, expected)


@contextmanager
def user_warnings():
    "Collects the text of each of our warnings."
    texts = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter('always')
        yield texts
    texts += [str(w.message) for w in caught if w.category is FastermodelsWarning]


def run_python(code, *args, **options):
    "Standard output of `code` in a fresh interpreter."
    done = subprocess.run([sys.executable, '-c', code, *map(str, args)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def run_program(*words, check=True, **options):
    "Runs another program, and skips the test if it is not installed."
    if not shutil.which(words[0]): raise SkipTest(f'{words[0]} is not installed')
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=120, stdin=subprocess.DEVNULL, **options)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def onnx_text(text, path=None):
    "The bytes of a graph in ONNX's text syntax, or the `path` that they are written to."
    import onnx
    content = onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]> {text}').SerializeToString()
    if path: path.write_bytes(content)
    return path or content


def run_cli(words):
    "The exit code, standard output and standard error of a command, run in this process."
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err: code = main(words.split())
    return code, out.getvalue(), err.getvalue()


def flipped(both_right, lost, gained, both_wrong):
    "The records of a reference and a candidate with these four counts."
    wrong = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [both_right, lost, gained, both_wrong], axis=1)
    labels = np.arange(wrong.shape[1]) % 10
    before, after = (labels + wrong) % 10
    return evaluation_of(class_answers('reference', before, labels)), evaluation_of(class_answers('candidate', after, labels))


class Forward(nn.Module):
    "An eval model from a function `(self, *inputs)` and the layers or tensors that it uses."
    def __init__(self, function, **parts):
        super().__init__()
        self.function = function
        for name, part in parts.items():
            if isinstance(part, (nn.Module, nn.Parameter)): setattr(self, name, part)
            else: self.register_buffer(name, part)
        self.eval()

    def forward(self, *inputs): return self.function(self, *inputs)


def fx_int8(model, x):
    from torch.ao.quantization import get_default_qconfig_mapping, quantize_fx
    observed = quantize_fx.prepare_fx(deepcopy(model), get_default_qconfig_mapping(torch.backends.quantized.engine), (x,))
    with torch.no_grad(): observed(x)
    return quantize_fx.convert_fx(observed)


def eager_int8(layers, x, qconfig=None):
    ao = torch.ao.quantization
    model = nn.Sequential(ao.QuantStub(), *deepcopy(layers), ao.DeQuantStub()).eval()
    model.qconfig = qconfig or ao.default_qconfig
    observed = ao.prepare(model)
    with torch.no_grad(): observed(x)
    return ao.convert(observed)


def pt2e_int8(model, x, any_batch=False):
    from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
    from torchao.quantization.pt2e.quantizer import x86_inductor_quantizer as x86
    shapes = ({0: torch.export.Dim.DYNAMIC},) if any_batch else None
    strict = torch.__version__ < '2.10'  # or the quantizer finds no layer there
    graph = torch.export.export(deepcopy(model), (x,), dynamic_shapes=shapes, strict=strict).module()
    observed = prepare_pt2e(graph, x86.X86InductorQuantizer().set_global(x86.get_default_x86_inductor_quantization_config()))
    with torch.no_grad(): observed(x)
    return convert_pt2e(observed)


def torchao_int8(model, config='Int8WeightOnlyConfig'):
    import torchao.quantization as ao
    model = deepcopy(model)
    ao.quantize_(model, getattr(ao, config)())
    return model


def randomised(model):
    "`model` in eval mode with no two tensors equal, since exporters merge those that are."
    for tensor in model.state_dict().values():
        if tensor.ndim == 1 and tensor.is_floating_point(): tensor.uniform_(0.5, 1)
    return model.eval()


def onnx_int8(path, x, form, **options):
    "The file `path`, with the input 'x', quantized by ONNX Runtime as 'QDQ', 'QOperator' or 'dynamic'."
    from onnxruntime import quantization as q
    logging.disable(logging.WARNING)
    out, batches = path.with_name(f'{path.stem}_{form}.onnx'), iter([{'x': x.numpy()}])
    reader = type('Reader', (q.CalibrationDataReader,), {'get_next': lambda _: next(batches, None)})()
    if form == 'dynamic': q.quantize_dynamic(path, out, weight_type=q.QuantType.QUInt8, **options)
    else: q.quantize_static(path, out, reader, quant_format=q.QuantFormat[form], activation_type=q.QuantType.QUInt8, **options)
    return out


def export_onnx(model, inputs, path, any_batch=True, names=('x',), **options):
    axes = {name: {0: 'batch'} for name in names} if any_batch else None
    inputs = inputs if isinstance(inputs, tuple) else (inputs,)
    torch.onnx.export(model, inputs, str(path), input_names=list(names), dynamic_axes=axes, dynamo=False, **options)
    return path
