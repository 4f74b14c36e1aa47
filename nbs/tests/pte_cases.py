"""The models behind the ExecuTorch programs in `programs/`. An export takes seconds, so the tests read stored ones.

`python pte_cases.py` exports them again.
"""
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.export import Dim

from fastermodels.demo.fashion import FashionImages, fashion_model

PROGRAMS = Path(__file__).parent/'programs'


def noise(*shape, seed=0): return torch.from_numpy(np.random.default_rng(seed).standard_normal(shape, np.float32))


def filled(model):
    "`model` in eval mode, with weights that do not depend on torch's generator."
    for seed, (name, tensor) in enumerate(model.state_dict().items(), 1):
        if tensor.is_floating_point(): tensor.copy_(noise(*tensor.shape, seed=seed) / 3)
        if name.endswith('running_var'): tensor.abs_().add_(0.5)
    return model.eval().requires_grad_(False)


def convnet():
    "Every kind of convolution, a batch norm that can be folded and one that cannot, and 20 weights that are zero."
    model = filled(nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.BatchNorm2d(8), nn.ReLU(),
                                 nn.Conv2d(8, 16, 3, groups=8), nn.ConvTranspose2d(16, 6, 2, stride=2, groups=2),
                                 nn.Conv2d(6, 8, 1, groups=2), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 5)))
    model[-1].weight[:, :4] = 0
    return model


def plain_net(): return filled(nn.Sequential(nn.Conv2d(3, 8, 3), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 5)))


class Encoder(nn.Module):
    "Two inputs, two named outputs, attention with a stored mask, and a head that is tied to the embedding."
    def __init__(self):
        super().__init__()
        self.embedding, self.attention, self.norm = nn.Embedding(50, 16), nn.MultiheadAttention(16, 2, batch_first=True), nn.LayerNorm(16)
        self.head = nn.Linear(16, 50, bias=False)
        self.head.weight = self.embedding.weight
        self.register_buffer('mask', torch.full((20, 20), -1e4).triu(1), persistent=False)

    def forward(self, input_ids, attention_mask):
        x, length = self.embedding(input_ids) * attention_mask[..., None], input_ids.shape[1]
        hidden = self.norm(x + self.attention(x, x, x, attn_mask=self.mask[:length, :length])[0])
        return {'hidden': hidden, 'logits': self.head(hidden)}


class Accumulator(nn.Module):
    "State, and an input that is no tensor."
    def __init__(self):
        super().__init__()
        self.register_buffer('total', torch.zeros(1, 3))

    def forward(self, x, gain=2): return self.total.add_(x) * gain


class Branching(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(3, 3)

    def forward(self, x): return torch.cond(x.sum() > 0, lambda x: self.linear(x), lambda x: -x, (x,))


IMAGES = noise(2, 3, 16, 16)
IDS = torch.arange(24).reshape(2, 12) * 7 % 50


def pt2e(model, sample):
    from executorch.backends.xnnpack.quantizer.xnnpack_quantizer import XNNPACKQuantizer, get_symmetric_quantization_config
    from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e
    quantizer = XNNPACKQuantizer().set_global(get_symmetric_quantization_config(is_per_channel=True))
    observed = prepare_pt2e(torch.export.export(model, (sample,)).module(), quantizer)
    observed(sample)
    return convert_pt2e(observed)


def lowered(model, *args, xnnpack=False, shapes=None, external=False, **named):
    "The result of `to_executorch`."
    import executorch.kernels.quantized  # noqa: F401
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.exir import ExecutorchBackendConfig, to_edge_transform_and_lower
    exported = torch.export.export(model, args, named, dynamic_shapes=shapes)
    edge = to_edge_transform_and_lower(exported, partitioner=[XnnpackPartitioner()] if xnnpack else None)
    return edge.to_executorch(ExecutorchBackendConfig(external_constants=external))


def exports():
    "Each stored program, by its name."
    any_length = {0: Dim('batch', max=4), 1: Dim('length', max=12)}
    yield 'fashion', lowered(fashion_model(), FashionImages()[:2][0], xnnpack=True, shapes=({0: Dim('batch', max=16)},))
    for kind, xnnpack in (('portable', False), ('xnnpack', True)):
        yield kind, lowered(convnet(), IMAGES, xnnpack=xnnpack)
        yield f'{kind}_int8', lowered(pt2e(plain_net(), IMAGES), IMAGES, xnnpack=xnnpack)
        yield f'{kind}_encoder', lowered(filled(Encoder()), IDS, attention_mask=torch.ones_like(IDS), xnnpack=xnnpack,
                                         shapes=(any_length, any_length))
    yield 'any_batch', lowered(plain_net(), IMAGES, xnnpack=True, shapes=({0: Dim('batch', max=8)},))
    yield 'any_size', lowered(plain_net(), IMAGES, xnnpack=True, shapes=({2: Dim('h', min=8, max=32), 3: Dim('w', min=8, max=32)},))
    yield 'channels_last', lowered(plain_net()[:2], IMAGES.to(memory_format=torch.channels_last))
    yield 'external', lowered(plain_net(), IMAGES, external=True)
    yield 'state', lowered(Accumulator().eval(), torch.ones(1, 3), 2)
    yield 'branching', lowered(filled(Branching()), torch.ones(1, 3))


if __name__ == '__main__':
    for name, program in exports():
        (PROGRAMS/f'{name}.pte').write_bytes(program.buffer)
        program.write_tensor_data_to_file(PROGRAMS)
