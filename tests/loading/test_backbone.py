import json

import numpy as np
import pytest
import torch

from koreapas.encoding.batch import collate
from koreapas.encoding.masking import Masker
from koreapas.errors import KoreapasError
from koreapas.evaluation.masked_accuracy import masked_accuracy
from koreapas.loading.backbone import read_backbone
from koreapas.tables.table import Table
from tests.nn.test_encoder import FAMILIES, without_new_channels
from tests.support import encode, save_tiny_backbone, start

WORDS = "encoder.embeddings.words.weight"
TABLE = Table(["과일", "가격"], [["사과", "12"], ["배", "35"]])


@pytest.mark.parametrize("family", FAMILIES)
def test_logits_of_masked_tokens_match_transformers(family, tmp_path):
    model = save_tiny_backbone(tmp_path, family, initializer_range=0.3, **FAMILIES[family])
    blueprint, network = start(tmp_path, {"kind": "mlm"}, reset_positions=family == "tapas")
    if family != "tapas":
        without_new_channels(network)
    layout = blueprint.layout
    masked = Masker(layout.vocabulary).mask(encode(layout, "과일 표", TABLE), "과일 표", np.random.default_rng(0))

    ours = network.predict(collate([masked]))["vocabulary"]

    ids, channels = torch.tensor(masked.token_ids)[None].long(), torch.tensor(masked.channels)[None].long()
    types = {"tapas": channels, "xlm-roberta": None}.get(family, channels[..., 0])
    theirs = model(input_ids=ids, token_type_ids=types).logits[0, masked.masked_tokens].detach().numpy()
    np.testing.assert_allclose(ours[:, : theirs.shape[1]], theirs, atol=1e-4)


def test_a_new_vocabulary_keeps_shared_rows_and_builds_the_rest_from_pieces(tmp_path):
    save_tiny_backbone(tmp_path / "tapas", "tapas", syllables="사과")
    save_tiny_backbone(tmp_path / "korean", syllables="과배")
    with (tmp_path / "korean/vocab.txt").open("a", encoding="utf-8") as vocabulary:
        vocabulary.write("사과\n")
    old, new = read_backbone(str(tmp_path / "tapas")), read_backbone(str(tmp_path / "tapas"), str(tmp_path / "korean"))

    def row(backbone, token):
        return backbone.weights[WORDS][backbone.vocabulary.tokenizer.token_to_id(token)]

    assert len(new.weights[WORDS]) == len(new.weights["head.bias"]) == len(new.vocabulary)
    assert all(torch.equal(row(new, token), row(old, token)) for token in ("과", "##7", "[MASK]", "[EMPTY]"))
    assert torch.cosine_similarity(row(new, "사과"), row(old, "사") + row(old, "##과"), dim=0) > 0.95
    assert not torch.equal(row(new, "배"), row(new, "##배"))


@pytest.mark.parametrize("family", ["bert", "tapas"])
def test_a_lower_casing_tokenizer_keeps_hangul_whole(family, tmp_path):
    save_tiny_backbone(tmp_path, family)
    config = tmp_path / "tokenizer_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"do_lower_case": True}))
    assert read_backbone(str(tmp_path)).vocabulary.split("A 사과").tokens == ["a", "사", "##과"]


def test_a_model_with_no_mlm_head_has_no_masked_accuracy(tmp_path):
    save_tiny_backbone(tmp_path).base_model.save_pretrained(tmp_path)
    with pytest.raises(KoreapasError, match="no masked language model head"):
        masked_accuracy(str(tmp_path), [TABLE])
