"""A two-layer encoder with random weights, and model-written rows that it can learn."""

import itertools

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

THINGS = {
    "kitchen": ["oven", "sink", "kettle", "fridge"],
    "garden": ["hose", "fence", "shed", "lawn"],
}
ASKS = ["please replace the {} and fix the {}", "you should move the {} but keep the {}"]
TELLS = ["we saw the {} near the {}", "the {} was older than the {}", "i liked the {} and the {}"]


def rows():
    return [
        {"text": form.format(*pair), "suggestion": int(form in ASKS), "domain": domain}
        for domain, things in THINGS.items()
        for pair in itertools.permutations(things, 2)
        for form in ASKS + TELLS
    ]


def save_encoder(folder, family="bert", layers=2):
    words = sorted({word for row in rows() for word in row["text"].split()})
    vocabulary = {word: n for n, word in enumerate(["[UNK]", "[PAD]", "[CLS]", "[SEP]", *words])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    sizes = {"hidden_size": 32, "num_hidden_layers": layers, "num_attention_heads": 4}
    sizes |= {"hidden_dim" if family == "distilbert" else "intermediate_size": 64}
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(vocabulary), pad_token_id=1, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model
