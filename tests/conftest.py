import os
import tarfile

# Before any library reads them: the tests download nothing, and share their cores with each other.
os.environ.update(HF_HUB_OFFLINE="1", OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
os.environ["KOREAPAS_CACHE_MB"] = "0"
for name in [name for name in os.environ if name.startswith("WANDB_")]:
    del os.environ[name]

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from tests import support  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backbone")
    support.save_tiny_backbone(folder)
    return folder


@pytest.fixture(scope="session")
def layout(backbone):
    return support.start(backbone)[0].layout


@pytest.fixture(scope="session")
def fruit_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("과일 자료")
    return support.write_korwikitq(folder, support.fruit_records(160), support.fruit_records(21, seed=1))


@pytest.fixture(scope="session")
def fruit_run(backbone, fruit_data, tmp_path_factory):
    """A finished run whose tiny model has learnt to look up fruit."""
    output = tmp_path_factory.mktemp("run")
    rates = ["optimizer.learning_rate=2e-3", "optimizer.channel_learning_rate=5e-3", "trainer.max_epochs=8"]
    support.train_here(*support.overrides("finetune_cpu", backbone, fruit_data, output, *rates))
    return output


@pytest.fixture(scope="session")
def english_data(tmp_path_factory):
    return support.write_english_data(tmp_path_factory.mktemp("english"))


@pytest.fixture(scope="session")
def wtq_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("public")
    with tarfile.open(support.shared_data("wtq.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder / "wtq"


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """By format, a folder of what that release wrote. Copy what a test would change."""
    folders = {version: tmp_path_factory.mktemp(f"format-{version}") for version in (1, 2)}
    for version, folder in folders.items():
        with tarfile.open(support.ROOT / f"tests/released/format-{version}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folders
