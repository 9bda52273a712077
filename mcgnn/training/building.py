"""Builds an untrained model. Its graphs, vocabulary and lexicon are counted from the training pairs alone."""

from collections.abc import Sequence
from pathlib import Path

import torch

from mcgnn.config import Config
from mcgnn.core.glossary import Entry
from mcgnn.core.pairs import SIDES, Pair
from mcgnn.core.progress import Progress
from mcgnn.core.units import units_of
from mcgnn.decoding.calibration import starting_weights
from mcgnn.downloads import encoder_path
from mcgnn.features.examples import SEPARATOR, Featurizer, Tables, unit_names
from mcgnn.features.graphs import Cooccurrences, Vocabulary
from mcgnn.features.labels import LabelScheme, Mention, link_numbers
from mcgnn.features.lexicon import Lexicon
from mcgnn.features.parsing import Parser
from mcgnn.features.vectors import read_vectors
from mcgnn.model import Model
from mcgnn.nn.encoder import load_pretrained
from mcgnn.nn.geometric import use_geometric
from mcgnn.nn.network import Network
from mcgnn.nn.semantic import SemanticChannel


def build(
    pairs: Sequence[Pair],
    labels: Sequence[str],
    lexicon: Lexicon,
    glossary: Sequence[Entry],
    config: Config,
    progress: Progress,
) -> Model:
    tables = _count(pairs, labels, config, progress)
    if config.architecture == "dictionary":
        return Model(config, Featurizer(config, tables, None), None, lexicon, glossary)
    encoder, tokenizer = (
        load_pretrained(encoder_path(config.encoder, progress), config) if config.encoder else (None, None)
    )
    torch.manual_seed(config.seed)
    network = Network(config, tables, encoder)
    use_geometric(network)
    table = network.embedding.table
    if table and config.vectors:
        for unit, vector in read_vectors(Path(config.vectors), tables.units, config.embedding_size).items():
            table.weight.data[unit] = torch.from_numpy(vector)
    for channel in network.modules():
        if isinstance(channel, SemanticChannel):
            if encoder and tokenizer:
                channel.set_vocabulary(encoder.static_vectors([[], *map(tokenizer.alone, tables.units.items)]))
            elif table:
                channel.set_vocabulary(table.weight.data)
    weights = starting_weights(len(glossary) if config.glossary_features else 0)
    return Model(config, Featurizer(config, tables, tokenizer), network, lexicon, glossary, weights)


def _count(pairs: Sequence[Pair], labels: Sequence[str], config: Config, progress: Progress) -> Tables:
    sentences = [unit_names(units_of(pair.text(side), side)) for pair in pairs for side in SIDES]
    units = Vocabulary.of([*sentences, [SEPARATOR.text] * max(config.min_count, 1)], config.min_count)
    numbers = 1
    if config.links == "composite":
        mentions = (
            [Mention(at, at, one.category, one.align_id) for at, one in enumerate(pair.spans)] for pair in pairs
        )
        numbers += max(number for own in mentions for number in link_numbers(own))
    return Tables(
        LabelScheme(tuple(labels), numbers),
        units,
        Vocabulary.of(Parser(side, progress).labels for side in SIDES if config.parses),
        Cooccurrences.of(
            () if config.inductive else map(units.ids, sentences),
            config.cooccurrence_window,
            config.cooccurrence_threshold,
            config.min_count,
        ),
    )
