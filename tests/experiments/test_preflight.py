import json
import os
import shutil
import time
from http.server import BaseHTTPRequestHandler

import pytest

from experiments.configuration import experiment_names, load_config
from experiments.preflight import machine
from experiments.preflight.check import CPU_PRESETS, examine
from koreapas.downloads.catalogue import data_sets
from tests.support import ROOT, assert_one_line_error, local_server, overrides, run, run_here

NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


class Hub(BaseHTTPRequestHandler):
    """It has only the model of the presets for a CPU."""

    def do_HEAD(self):
        time.sleep(self.server.delay)
        self.send_response(200 if "MiniLM" in self.path else 403)
        for name, value in {"ETag": '"1"', "X-Repo-Commit": "a" * 40, "Content-Length": "1000"}.items():
            self.send_header(name, value)
        self.end_headers()


def with_hub(server, folder):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    return kept | NO_GPU | {"HF_ENDPOINT": server.url, "HF_HOME": str(folder / "cache")}


def test_with_nothing_here_one_message_lists_everything(tmp_path):
    arguments = ["-X", "importtime", ROOT / "experiments/run.py", "+exp=pretrain", "logger=wandb"]
    with local_server(Hub, delay=0) as server:
        environment = with_hub(server, tmp_path) | {"HOME": str(tmp_path), "NETRC": str(tmp_path / "none")}
        result = run("python", *arguments, cwd=tmp_path, env=environment, check=False)
    imports, _, message = result.stderr.partition("error: +exp=pretrain cannot start")
    assert result.returncode == 1 and "Traceback" not in result.stderr
    for words in ("koreapas corpus build", "google/tapas-base", "klue/bert-base", "8 GPUs", "wandb login"):
        assert words in message
    assert "+exp=pretrain_cpu would run once it has its data." in message
    assert not {"lightning", "transformers"} & set(imports.split()) and not (tmp_path / "outputs").exists()


def test_a_hub_that_does_not_answer_is_not_waited_for(tmp_path):
    with local_server(Hub, delay=100) as server:
        result = run("koreapas-train", "+exp=pretrain", cwd=tmp_path, env=with_hub(server, tmp_path), check=False)
    assert "did not answer" in result.stderr and "8 GPUs" in result.stderr


def test_doctor_names_the_preset_that_would_run_on_the_same_data(fruit_data, tmp_path):
    with local_server(Hub, delay=0) as server:
        options = {"cwd": tmp_path, "env": with_hub(server, tmp_path), "check": False}
        named = run("koreapas", "doctor", "+exp=finetune", f"data.root={fruit_data}", **options)
        general = run("koreapas", "doctor", "--json", **options)
    assert named.returncode == 1 and "koreapas-train +exp=pretrain\n" in named.stdout
    assert f"This would run here: koreapas-train +exp=finetune_cpu 'data.root={fruit_data}'" in named.stdout
    assert general.returncode == 0
    lacks = {one["experiment"]: {lack["topic"] for lack in one["lacks"]} for one in json.loads(general.stdout)["runs"]}
    assert lacks == {name: {"data", "backbone", "devices"} for name in ("pretrain", "finetune")}


def test_a_sweep_says_what_its_points_share_and_all_that_they_lack(tmp_path):
    result = run_here("koreapas-train", "--sweep", ROOT / "sweep.yaml", cwd=tmp_path, check=False)
    assert "210 points share 30 trainings" in result.stdout and "[1/210]" not in result.stdout
    for words in ("koreapas data get korwikitq", "aihub.or.kr", "outputs/pretrain/model does not exist"):
        assert result.stderr.count(words) == 1


def test_a_run_with_all_that_it_needs_lacks_nothing(backbone, fruit_data, tmp_path):
    assert not examine([load_config(overrides("finetune_cpu", backbone, fruit_data, tmp_path / "new/run"))]).lacks


def test_too_little_disk_for_the_checkpoints_is_found_beforehand(backbone, fruit_data, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=10**9))
    large = shutil.copytree(backbone, tmp_path / "large")
    os.truncate(large / "model.safetensors", 440 * 10**6)
    arguments = overrides("finetune", large, fruit_data, tmp_path / "run", "trainer=cpu")
    assert_one_line_error(run_here("koreapas-train", *arguments, check=False), "3.52 GB", "1.00 GB free")


def test_fewer_gpus_than_the_preset_has_are_offered(monkeypatch):
    monkeypatch.setattr(machine.metadata, "version", lambda _: "2.13.0")
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    (lack,) = machine.device_lacks(load_config(["+exp=pretrain"]))
    assert "trainer.devices=2" in lack.remedy
    assert not list(machine.device_lacks(load_config(["+exp=pretrain", "trainer.devices=2"])))


@pytest.mark.parametrize("name", experiment_names())
def test_every_preset_that_reads_data_says_how_to_get_it(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = load_config([f"+exp={name}"])
    remedies = [lack.remedy for lack in examine([config]).lacks if lack.topic == "data"]
    assert len(remedies) == (config.data.root is not None)
    for remedy in (one for one in remedies if one.startswith("koreapas data get") and "corpus" not in one):
        assert data_sets()[remedy.split()[3]].folder.as_posix() == config.data.root
    assert config.trainer.accelerator == "cpu" or load_config(CPU_PRESETS[name].split()).trainer.accelerator == "cpu"
