"""Reading a transformers checkpoint, from a folder or from the Hugging Face hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
import transformers
from huggingface_hub.utils import enable_progress_bars
from tokenizers import Tokenizer
from tokenizers.implementations import BertWordPieceTokenizer

from koreapas.encoding.settings import TableSettings
from koreapas.encoding.vocabulary import SpecialTokens, Vocabulary
from koreapas.errors import KoreapasError, first_line
from koreapas.nn.config import EncoderConfig
from koreapas.nn.network import Weights
from koreapas.nn.weight_maps import FAMILIES, encoder_config, encoder_weights, mlm_head_weights

EMPTY_TOKEN = "[EMPTY]"


@contextmanager
def reading_checkpoint(name: str) -> Iterator[None]:
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # it reports every head that we do not ask for
    transformers.logging.disable_progress_bar()
    enable_progress_bars()  # a download is long work, but reading its weights is not
    try:
        yield
    except KoreapasError:
        raise
    except Exception as error:  # the hub client, tokenizers and safetensors share no narrower class
        if Path(name).is_dir():
            raise KoreapasError(f"{name} is not a complete transformers checkpoint: {first_line(error)}") from error
        raise KoreapasError(
            f"{name} is not a folder here and could not be downloaded from huggingface.co; "
            "check the name and the network, or copy the model in and give its folder"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)


def read_encoder(name: str) -> tuple[EncoderConfig, TableSettings, Weights]:
    """With its MLM head or an extractive reader's, if it has one, and the encoding that it was trained on."""
    with reading_checkpoint(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.model_type not in FAMILIES:
            raise KoreapasError(f"{name} is a {config.model_type} model; use one of {', '.join(FAMILIES)}")
        is_reader = config.model_type != "tapas" and "QuestionAnswering" in str(config.architectures)
        kind = transformers.AutoModelForQuestionAnswering if is_reader else transformers.AutoModelForMaskedLM
        model, loading = kind.from_pretrained(name, dtype=torch.float32, weights_only=True, output_loading_info=True)
    missing = set(loading["missing_keys"])  # transformers fills these at random
    if lacking := sorted(key for key in missing if key.startswith(f"{model.base_model_prefix}.")):
        raise KoreapasError(f"{name} is not a complete transformers checkpoint: it lacks {lacking[0]}")
    loaded = {key: weight for key, weight in model.state_dict().items() if key not in missing}
    weights = encoder_weights(config, model.base_model.state_dict()) | mlm_head_weights(config, loaded)
    weights |= {
        f"head.scorer.{part}": loaded[key] for part in ("weight", "bias") if (key := f"qa_outputs.{part}") in loaded
    }
    encoding = TableSettings(reset_positions=getattr(config, "reset_position_index_per_cell", False))
    return encoder_config(config), encoding, weights


def answers_questions(name: str) -> bool:
    with reading_checkpoint(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    return "TapasForQuestionAnswering" in (config.architectures or ())


def read_vocabulary(name: str) -> Vocabulary:
    """With [EMPTY] appended where it is missing, as in the authors' checkpoint."""
    with reading_checkpoint(name):
        theirs = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        known = theirs.get_vocab()
        if len(known) <= len(theirs.all_special_tokens):
            raise KoreapasError(f"{name} has no tokenizer; save one into the folder")
        if hasattr(theirs, "backend_tokenizer"):
            tokenizer = Tokenizer.from_str(theirs.backend_tokenizer.to_str())
        else:  # TAPAS has only a slow tokenizer, over a BERT vocabulary
            lowercase = theirs.basic_tokenizer.do_lower_case
            tokenizer = Tokenizer.from_str(BertWordPieceTokenizer(known, lowercase=lowercase).to_str())
    if getattr(tokenizer.normalizer, "lowercase", False) is True and any("가" <= token <= "힣" for token in known):
        # BERT's lower-casing also strips accents, which takes syllables apart and makes them unknown.
        tokenizer.normalizer.strip_accents = False
    tokenizer.add_special_tokens([EMPTY_TOKEN])
    roles = (theirs.cls_token, theirs.sep_token, theirs.mask_token, EMPTY_TOKEN)
    if None in roles:
        raise KoreapasError(f"the tokenizer of {name} lacks a [CLS], [SEP] or [MASK] token; use a BERT-like one")
    return Vocabulary(tokenizer, SpecialTokens(*map(tokenizer.get_vocab().__getitem__, roles)))
