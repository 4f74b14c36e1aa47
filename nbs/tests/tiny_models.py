"A small random model of each kind that has a task of its own, and data for it."
import json
import wave

import numpy as np
import torch
import transformers
from PIL import Image
from torch import nn

LAYERS = {'d_model': 16, 'encoder_layers': 1, 'decoder_layers': 1, 'encoder_attention_heads': 2, 'decoder_attention_heads': 2,
          'encoder_ffn_dim': 16, 'decoder_ffn_dim': 16}


def saved(folder, make, processor):
    "The model that `make` builds, as it is loaded from the `folder` that it shares with its `processor`."
    torch.manual_seed(0)
    model = make()
    for part in (model, processor): part.save_pretrained(folder)
    return type(model).from_pretrained(folder)


def detr(folder):
    backbone = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 8], depths=[1, 1], out_features=['stage2'])
    config = transformers.DetrConfig(backbone_config=backbone, num_queries=5, id2label={0: 'cat', 1: 'dog'}, **LAYERS)
    processor = transformers.DetrImageProcessor(size={'shortest_edge': 32, 'longest_edge': 48})
    return saved(folder, lambda: transformers.DetrForObjectDetection(config), processor)


def faster_rcnn(**options):
    from torchvision.models.detection import FasterRCNN, faster_rcnn, rpn
    from torchvision.ops import MultiScaleRoIAlign
    torch.manual_seed(0)
    backbone = nn.Sequential(nn.Conv2d(3, 4, 3, 4), nn.ReLU())
    backbone.out_channels = 4
    return FasterRCNN(backbone, min_size=32, max_size=48, rpn_anchor_generator=rpn.AnchorGenerator(((8, 16),), ((1.0,),)),
                      box_roi_pool=MultiScaleRoIAlign(['0'], 2, 2), box_head=faster_rcnn.TwoMLPHead(16, 8),
                      box_predictor=faster_rcnn.FastRCNNPredictor(8, 2), rpn_post_nms_top_n_test=5, **options).eval()


def ctc(folder):
    folder.mkdir()
    (folder/'vocab.json').write_text(json.dumps({token: i for i, token in enumerate(['<pad>', '<s>', '</s>', '<unk>', '|', *'abc'])}))
    tokenizer = transformers.Wav2Vec2CTCTokenizer(folder/'vocab.json')
    processor = transformers.Wav2Vec2Processor(transformers.Wav2Vec2FeatureExtractor(), tokenizer)
    config = transformers.Wav2Vec2Config(vocab_size=8, hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16,
                                         conv_dim=(8, 8), conv_stride=(20, 8), conv_kernel=(20, 8), num_conv_pos_embeddings=4,
                                         num_conv_pos_embedding_groups=2)
    return saved(folder, lambda: transformers.Wav2Vec2ForCTC(config), processor)


def whisper(folder):
    vocabulary = {token: i for i, token in enumerate(['<|endoftext|>', '<|startoftranscript|>', *'abcĠ'])}
    features = transformers.WhisperFeatureExtractor(feature_size=8, chunk_length=1)
    processor = transformers.WhisperProcessor(features, transformers.WhisperTokenizer(vocab=vocabulary, merges=[]))
    config = transformers.WhisperConfig(vocab_size=6, num_mel_bins=8, max_source_positions=50, max_target_positions=6, pad_token_id=0,
                                        bos_token_id=0, eos_token_id=0, decoder_start_token_id=1, suppress_tokens=None,
                                        begin_suppress_tokens=None, init_std=0.5, **LAYERS)
    return saved(folder, lambda: transformers.WhisperForConditionalGeneration(config), processor)


def pictures(folder, n):
    "`images`, with their `masks` and with one box each in `coco.json`."
    rng = np.random.default_rng(0)
    for part in ('images', 'masks'): (folder/part).mkdir()
    for i in range(n):
        pixels = rng.integers(0, 256, (32, 40, 3), np.uint8)
        Image.fromarray(pixels).save(folder/f'images/{i}.png')
        Image.fromarray(pixels.argmax(2).astype(np.uint8)).save(folder/f'masks/{i}.png')
    coco = {'images': [{'id': i, 'file_name': f'{i}.png', 'height': 32, 'width': 40} for i in range(n)],
            'annotations': [{'id': i + 1, 'image_id': i, 'category_id': 1, 'bbox': [10, 8, 20, 16], 'area': 320} for i in range(n)],
            'categories': [{'id': 1, 'name': 'cat'}]}
    (folder/'coco.json').write_text(json.dumps(coco))


def utterances(folder, n):
    "`speech.csv`, and the sounds that it lists."
    rng = np.random.default_rng(0)
    for i in range(n):
        with wave.open(str(folder/f'{i}.wav'), 'wb') as file:
            file.setparams((1, 2, 16_000, 0, 'NONE', ''))
            file.writeframes(rng.integers(-9000, 9000, 2000 + 100 * i, np.int16).tobytes())
    (folder/'speech.csv').write_text('\n'.join(['path,transcript', *(f'{i}.wav,a b c' for i in range(n))]))
