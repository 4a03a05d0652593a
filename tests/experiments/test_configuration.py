import pytest

from experiments.configuration import experiment_names, load_config
from koreapas.errors import KoreapasError


@pytest.mark.parametrize("name", experiment_names())
def test_every_experiment_takes_the_common_keys(name):
    config = load_config([f"+exp={name}", "data.root=자료", "output_dir=out", "seed=3", "trainer.max_time=00:00:10:00"])
    assert (config.name, config.data.root, config.output_dir, config.seed) == (name, "자료", "out", 3)
    assert config.trainer.max_time == "00:00:10:00"


@pytest.mark.parametrize(
    "path", ["내 자료/표 (1)", "a/epoch=1-step=5.ckpt", "C:\\new\\표\\", "it's,here", "2024", "[x]"]
)
def test_a_path_needs_no_quoting(path):
    assert load_config(["+exp=finetune", f"backbone.name={path}"]).backbone.name == path


def test_the_finetune_preset_is_the_papers():
    config = load_config(["+exp=finetune"])
    assert (config.loader.batch_size, config.optimizer.learning_rate, config.trainer.max_epochs) == (64, 1e-5, 20)
    assert (config.trainer.devices, config.trainer.strategy, config.data.validation) == (4, "ddp", 0.1)
    assert not config.encoding.match_channels
    assert config.optimizer.channel_learning_rate is None


@pytest.mark.parametrize(("arguments", "cause"), [([], "finetune_cpu"), (["+exp=finetune", "dta.root=x"], "dta.root")])
def test_a_wrong_name_is_pointed_out(arguments, cause):
    with pytest.raises(KoreapasError, match=cause):
        load_config(arguments)


@pytest.mark.parametrize("data", ["korwikitq", "admin"])
def test_only_the_papers_presets_split_by_question(data):
    splits = {name: load_config([f"+exp={name}", f"data={data}"]).data.split_by for name in experiment_names()}
    assert {name for name, by in splits.items() if by != "table"} == {"finetune", "finetune_admin"}
    assert splits["finetune"] == "question"
