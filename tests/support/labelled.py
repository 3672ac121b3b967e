"""Invented labelled documents, and a BERT small enough to train in a test."""

import json
import random
import re

from lakesift.training.labelled.markup import parse_markup
from lakesift.training.labelled.records import labelled_text, tier_of_spans

GIVEN = ["Anna", "Peter", "Maria", "Thomas", "Laura", "David", "Sarah", "Martin"]
FAMILY = ["Brandt", "Okafor", "Lindqvist", "Moreno", "Fischer", "Walsh", "Novak"]
GENRES = {
    "pumps": "pump valve pressure seal flange gasket impeller torque bearing coolant shaft nozzle",
    "garden": "tulip compost hedge seedling lawn mulch orchard pruning trellis shrub bulb rake",
    "freight": "pallet cargo depot lorry customs container tariff dock crate freight ramp route",
    "baking": "dough oven yeast flour crust pastry batter sugar whisk glaze loaf butter",
}
TOPIC_WORDS = {
    "health": "doctor cancer fever therapy hospital surgery",
    "religion": "church prayer bible faith mosque priest",
    "politics": "election senate party vote minister ballot",
    "other": "pump valve tulip compost pallet cargo",
}


def prose(genre, rng, lines=4):
    words = GENRES[genre].split()
    frames = ["The {} and the {} need a new {}.", "Check each {} before the {} meets the {}."]
    return "".join(rng.choice(frames).format(*rng.sample(words, 3)) + "\n" for _ in range(lines))


def letter(genre, rng):
    """It identifies its writer beyond doubt."""
    given, family = rng.choice(GIVEN), rng.choice(FAMILY)
    return f"{prose(genre, rng)}Kind regards\n{given} {family}\n{given}.{family}@gmail.com\n"


def marked_up(tier, rng):
    """The fact is put in words that no model knows, so that it has to be learned."""
    lines = prose(rng.choice(list(GENRES)), rng, 5).splitlines()
    if tier != "non_personal":
        name = f"{rng.choice(GIVEN)} {rng.choice(FAMILY)}"
        lines.insert(0, f"<name>Dear <data>{name}</data></name>,")
    if tier == "sensitive":
        lines.insert(rng.randint(1, 5), "<health>Your file shows code zorbex amber.</health>")
    return "\n".join(lines) + "\n"


def marked_documents(count, seed):
    rng, documents = random.Random(seed), []
    for number in range(count):
        tier = ("non_personal", "personal", "sensitive")[number % 3]
        text, spans = parse_markup(marked_up(tier, rng), "made up")
        documents.append(labelled_text(f"d{number}", text, tier_of_spans(spans, {}), "", spans))
    return documents


def topic_rows(count, seed):
    rng = random.Random(seed)
    return [
        {"text": "the {} and the {}".format(*rng.sample(words.split(), 2)), "topic": topic}
        for _ in range(count)
        for topic, words in TOPIC_WORDS.items()
    ]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def tiny_vocabulary():
    words = re.findall(r"\w+", " ".join([*GENRES.values(), *TOPIC_WORDS.values(), "the and"]))
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(words))]


def tiny_bert(pieces, pad=0):
    import torch
    from transformers import BertConfig, BertModel

    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=pieces,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=128,
        pad_token_id=pad,
        initializer_range=0.2,
    )
    return BertModel(config, add_pooling_layer=False).eval()
