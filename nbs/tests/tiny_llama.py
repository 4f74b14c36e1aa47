"A transformers model and a tokenizer of the sizes of `fastermodels.demo.llama.tiny_gguf`."
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from fastermodels.demo.llama import MERGES, TOKENS


def tiny_llama(seed=0):
    config = transformers.LlamaConfig(vocab_size=len(TOKENS), hidden_size=64, intermediate_size=64, num_hidden_layers=2,
                                      num_attention_heads=2, num_key_value_heads=1, max_position_embeddings=256, initializer_range=0.1,
                                      bos_token_id=259, eos_token_id=260)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = transformers.LlamaForCausalLM(config).eval()
    pieces = Tokenizer(models.BPE({token: i for i, token in enumerate(TOKENS)}, [tuple(merge.split()) for merge in MERGES]))
    pieces.pre_tokenizer, pieces.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    return model, transformers.PreTrainedTokenizerFast(tokenizer_object=pieces, bos_token='<s>', eos_token='</s>')
