import copy
from unittest import mock

import numpy as np
import pytest
import torch
from torch._dynamo.testing import CompileCounter
from torch._subclasses import FakeTensor, FakeTensorMode
from torch.utils.flop_counter import FlopCounterMode

from koreapas import Table
from koreapas.encoding.batch import collate
from koreapas.encoding.masking import Masker
from koreapas.nn import attention, hardware
from lightning_modules.base import NetworkModule
from lightning_modules.throughput import training_flops
from tests.support import encode, overrides, start, train_here

CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


def batch_of(layout, rows):
    tables = [Table(["과일", "가격"], [["배", "35"]] * count) for count in rows]
    examples = [encode(layout, "배 가격은?", table).with_answer(0, 1) for table in tables]
    return collate([Masker(layout.vocabulary).mask(one, "배 가격은?", np.random.default_rng(0)) for one in examples])


def test_compiled_layers_do_not_recompile_as_lengths_change(backbone):
    blueprint, network = start(backbone)
    plain, counter = copy.deepcopy(network), CompileCounter()
    network.encoder.compile_layers(counter)
    for rows in ([2, 5], [7], [1, 3, 9], [4]):
        batch = network.to_device(batch_of(blueprint.layout, rows))
        torch.testing.assert_close(network.loss(batch), plain.loss(batch))
    assert counter.frame_count == 1


@pytest.mark.parametrize("kind", ["granularity", "mlm", "tapas"])
def test_a_step_never_reads_a_value_back_from_its_device(backbone, kind):
    """A fake tensor has no values, so anything that would wait for a GPU's fails."""
    blueprint, network = start(backbone, {"kind": kind})
    batch = network.to_device(batch_of(blueprint.layout, [2, 5]))
    with FakeTensorMode(allow_non_fake_inputs=True) as mode:
        gradient = torch.autograd.grad(
            network.loss(batch.convert(mode.from_tensor)), network.encoder.embeddings.norm.weight
        )
    assert isinstance(gradient[0], FakeTensor)


def test_the_flop_count_agrees_with_torchs_counter(backbone, monkeypatch):
    monkeypatch.setattr(attention, "_fused_backward_is_slow", lambda qkv: True)  # the fused kernel is not counted
    blueprint, network = start(backbone, {"kind": "mlm"})
    batch = batch_of(blueprint.layout, [3, 8])
    with FlopCounterMode(display=False) as counter:
        network.loss(network.to_device(batch)).backward()
    assert training_flops(blueprint.encoder, batch) == pytest.approx(counter.get_total_flops(), rel=0.01)


def test_training_logs_its_throughput(fruit_run):
    assert "train/tokens_per_second" in next(fruit_run.glob("logs/**/metrics.csv")).read_text().splitlines()[0]


@CUDA
def test_a_compiled_cuda_step_agrees_with_the_cpu_and_does_not_synchronise(backbone):
    blueprint, network = start(backbone, {"kind": "mlm"})
    batch = batch_of(blueprint.layout, [2, 5, 9])
    expected = network.loss(network.to_device(batch)).item()
    network.cuda().encoder.compile_layers()
    try:
        for mode in ("default", "error"):  # compiling may wait
            torch.cuda.set_sync_debug_mode(mode)
            with torch.autocast("cuda", torch.bfloat16):
                loss = network.loss(network.to_device(batch))
            loss.backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.item() == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("is_built", "capability", "is_used"), [(True, (8, 0), True), (False, (8, 9), False), (True, (7, 5), False)]
)
def test_the_flash_kernel_is_used_only_where_it_exists(is_built, capability, is_used, monkeypatch):
    monkeypatch.setattr(torch.backends.cuda, "is_flash_attention_available", lambda: is_built)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    monkeypatch.setattr(attention, "varlen_attn", flash := mock.Mock(return_value=torch.zeros(1)))
    monkeypatch.setattr(torch.Tensor, "is_cuda", True)
    attention.packed_attention(torch.zeros(5, 3, 2, 8, dtype=torch.bfloat16), (2, 3), torch.tensor([0, 2, 5]))
    assert flash.called == is_used


@pytest.mark.parametrize("has_triton", [True, False])
def test_cuda_compiles_only_with_triton(has_triton, monkeypatch):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (8, 0))
    monkeypatch.setattr(hardware.importlib.util, "find_spec", lambda name: has_triton or None)
    assert hardware.compiling_pays(torch.device("cuda")) == has_triton
    assert not hardware.compiling_pays(torch.device("cpu"))


def test_backward_and_the_optimiser_run_outside_autocast(backbone, fruit_data, tmp_path, monkeypatch):
    states, loss = {}, NetworkModule.loss

    def note(stage):
        states[stage] = torch.is_autocast_enabled("cpu")

    def watched_loss(module, piece):
        note("forward")
        result = loss(module, piece)
        result.register_hook(lambda _: note("backward"))
        return result

    monkeypatch.setattr(NetworkModule, "loss", watched_loss)
    monkeypatch.setattr(NetworkModule, "on_before_optimizer_step", lambda *_, **__: note("step"))
    options = ["trainer.max_steps=1", "trainer.precision=bf16-mixed"]
    train_here(*overrides("finetune_cpu", backbone, fruit_data, tmp_path, *options))
    assert states == {"forward": True, "backward": False, "step": False}
