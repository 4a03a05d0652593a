import numpy as np
import pytest
import torch

from koreapas.encoding.batch import collate, split_outputs
from koreapas.nn.attention import packed_attention
from koreapas.tables.table import Table
from tests.support import CITIES, encode, save_tiny_backbone, start

FAMILIES = {
    "bert": {},
    "xlm-roberta": {"type_vocab_size": 1, "pad_token_id": 1, "max_position_embeddings": 514, "layer_norm_eps": 1e-5},
    "electra": {"embedding_size": 16},
    "tapas": {},
}
SMALL = Table(["과일", "가격"], [["배", "35"]])


def their_hidden_states(model, family, encoded, layer=-1):
    ids, channels = torch.tensor(encoded.token_ids)[None].long(), torch.tensor(encoded.channels)[None].long()
    types = {"tapas": channels, "xlm-roberta": None}.get(family, channels[..., 0])
    return model.base_model(input_ids=ids, token_type_ids=types, output_hidden_states=True).hidden_states[layer][0]


def without_new_channels(network):
    for name, embedding in network.encoder.embeddings.channels.items():
        if name != "segment":
            torch.nn.init.zeros_(embedding.weight)


@pytest.mark.parametrize("family", FAMILIES)
def test_hidden_states_match_transformers(family, tmp_path):
    # Large weights, so that a wrong position or channel shows.
    model = save_tiny_backbone(tmp_path, family, initializer_range=0.3, **FAMILIES[family])
    blueprint, network = start(tmp_path, reset_positions=family == "tapas")
    if family != "tapas":
        # The oracle needs our row for [EMPTY].
        words = network.encoder.embeddings.words
        model.get_input_embeddings().weight.data = torch.cat([model.get_input_embeddings().weight, words.weight[-1:]])
        without_new_channels(network)
    examples = [encode(blueprint.layout, "1963년 승격 도시는?"), encode(blueprint.layout, "배 가격은?", SMALL)]

    ours = network.encoder(network.to_device(collate(examples)))

    theirs = torch.cat([their_hidden_states(model, family, example) for example in examples])
    assert (ours - theirs).abs().max() < 1e-4


def test_keeping_the_first_layer_gives_that_layers_states(tmp_path):
    model = save_tiny_backbone(tmp_path, "tapas", initializer_range=0.3)
    blueprint, network = start(tmp_path, layers=1)
    example = encode(blueprint.layout, "서울 인구는?")
    ours = network.encoder(network.to_device(collate([example])))
    assert (ours - their_hidden_states(model, "tapas", example, layer=1)).abs().max() < 1e-4


def test_an_example_does_not_depend_on_its_neighbours(tmp_path):
    save_tiny_backbone(tmp_path, initializer_range=0.3)
    blueprint, network = start(tmp_path, max_tokens=48, match_channels=True)
    torch.nn.init.normal_(network.head.scorer.weight)
    examples = [encode(blueprint.layout, "배 가격은?", table) for table in (SMALL, CITIES, SMALL, CITIES)]
    assert len(examples[1].lengths) > 1

    batch = collate(examples)
    for example, together in zip(examples, split_outputs(network.predict(batch), batch)):
        for name, alone in network.predict(collate([example])).items():
            np.testing.assert_allclose(together[name], alone, atol=1e-4)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_bf16_training_attention_agrees_with_fp32(device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")
    lengths, offsets = (5, 40, 19), torch.tensor([0, 5, 45, 64], dtype=torch.int32)
    qkv = torch.randn(64, 3, 4, 32, generator=torch.Generator().manual_seed(0))
    narrow = qkv.to(device, torch.bfloat16).requires_grad_()
    actual = packed_attention(narrow, lengths, offsets.to(device))
    torch.testing.assert_close(actual.float().cpu(), packed_attention(qkv, lengths, offsets), atol=0.05, rtol=0.05)
