"""One question at a time, from a pandas frame to the answer, against transformers' TAPAS with no padding."""

import tempfile
from pathlib import Path

from peer import compare, frame_of, real_examples, save_checkpoint

QUESTIONS = 15  # in a round


def rounds():
    asked = [(frame_of(one.table), one.question) for one in real_examples()[: 6 * QUESTIONS]]
    return [asked[start : start + QUESTIONS] for start in range(0, len(asked), QUESTIONS)]


def ours(folder, decline):
    import koreapas

    model, asked = koreapas.load(folder, device="cpu"), rounds()
    return lambda number: len([model.ask(frame, question, decline=decline) for frame, question in asked[number]])


def theirs(folder):
    import torch
    import transformers

    tokenizer, asked = transformers.TapasTokenizer.from_pretrained(folder), rounds()
    model = transformers.TapasForQuestionAnswering.from_pretrained(folder).eval()

    @torch.inference_mode()
    def ask(frame, question):
        inputs = tokenizer(table=frame, queries=question, truncation=True, return_tensors="pt")
        return tokenizer.convert_logits_to_predictions(inputs, model(**inputs).logits.clone())

    return lambda number: len([ask(*pair) for pair in asked[number]])


def save_ours(folder):
    """The same encoder, with the head and the encoding of finetune_cpu, in torch and as int8."""
    from koreapas.encoding.batch import collate
    from koreapas.encoding.examples import encode_examples
    from koreapas.loading.backbone import BackboneSettings, read_backbone, start_network
    from koreapas.loading.onnx_export import write_onnx
    from koreapas.loading.weights import save_model
    from koreapas.systems.blueprint import Origin
    from koreapas.systems.registry import configure

    name, configured = str(folder / "tapas"), configure({}, {"title": True, "match_channels": True})
    blueprint, network = start_network(read_backbone(name), BackboneSettings(name), configured, Origin())
    save_model(folder / "torch", blueprint, network.eval())
    sample = collate([encoded for _, encoded in encode_examples(blueprint.layout, real_examples()[:3])])
    write_onnx(folder / "int8", blueprint, network, sample, int8=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        save_checkpoint(folder / "tapas")
        save_ours(folder)
        sides = {
            "the default model": (ours, None, True),
            "torch": (ours, folder / "torch", False),
            "int8": (ours, folder / "int8", False),
            "int8, with the parser's check": (ours, folder / "int8", True),
        }
        compare("One question", sides, {"TAPAS in fp32": (theirs, folder / "tapas")})
