"""Tiny models, small data sets and ways to run the commands."""

import importlib
import io
import json
import os
import random
import resource
import string
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import chdir, contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path
from unittest import mock

import pytest

from koreapas.encoding.indexed_table import IndexedTable
from koreapas.tables.table import Table

ROOT = Path(__file__).parent.parent
NAMES = ["사과", "배", "감", "포도", "수박", "참외", "자두", "귤", "밤", "호두", "매실", "살구"]
CITIES = Table(
    ["도시", "인구", "승격일"],
    [["서울", "9,400,000", "1946년 9월 28일"], ["부산", "3,300,000", "1963년 1월 1일"], ["세종", "", "2012년 7월 1일"]],
    title="한국의 도시",
)
_SYLLABLES = "".join(NAMES) + "도시인구승격일서울부산세종년월한국의는가격은산지과일표등급얼마어디나주청송상중하원명"


def shared_data(name):
    path = Path(os.environ.get("KOREAPAS_DATA", ROOT.parent / "shared/data")) / name
    if not path.exists():
        pytest.skip(f"{path} is absent; set KOREAPAS_DATA to the folder of public data")
    return path


def save_tiny_backbone(folder, family="bert", syllables=_SYLLABLES, **options):
    """A random transformers checkpoint with a vocabulary of single characters."""
    import torch
    import transformers

    characters = sorted(set(syllables + string.ascii_letters + string.digits + string.punctuation))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
    if family == "tapas":
        tokens.append("[EMPTY]")
        options.setdefault("type_vocab_sizes", [3, 256, 256, 2, 256, 256, 10])
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokens), **(sizes | options))
    torch.manual_seed(0)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    tokenizer = {"tokenizer_class": "TapasTokenizer" if family == "tapas" else "BertTokenizer", "do_lower_case": False}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    return model


def configured(head, encoding):
    """Also of the retired heads, which no config can name."""
    from koreapas.systems.registry import Configured, configure, own_settings, system_named

    if (system := system_named(head.get("kind"))) and system.is_retired:
        return Configured(system, system.head_settings(), own_settings(system.layout.settings_type, encoding))
    return configure(head, encoding)


def start(folder, head=None, layers=None, vertical_layers=None, **encoding):
    from koreapas.loading.backbone import BackboneSettings, read_backbone, start_network
    from koreapas.systems.blueprint import Origin

    settings = BackboneSettings(str(folder), layers=layers, vertical_layers=vertical_layers)
    blueprint, network = start_network(read_backbone(str(folder)), settings, configured(head or {}, encoding), Origin())
    return blueprint, network.eval()


def encode(layout, question, table=CITIES):
    return layout.encode(question, IndexedTable(table))


def fruit_records(count, seed=0):
    """Lookups in KorWikiTQ's format, each on a table of its own."""
    rng = random.Random(seed)
    records = []
    for number in range(count):
        names, prices = rng.sample(NAMES, 3), rng.sample(range(10, 99), 3)
        rows = [[name, str(price), place] for name, price, place in zip(names, prices, ["나주", "청송", "부산"])]
        row, column = rng.randrange(3), rng.choice([1, 2])
        question = f"{names[row]} {'가격은 얼마' if column == 1 else '산지는 어디'}?"
        qas = {"qid": f"{seed}{number}_{number % 5 + 1}", "question": question, "answer": rows[row][column]}
        url = f"https://ko.wikipedia.org/wiki/과일_{seed}_{number}"
        records.append({"T": "과일 표", "U": url, "QAS": qas, "TBL": [["과일", "가격", "산지"], *rows]})
    return records


def write_records(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"data": records}, ensure_ascii=False), encoding="utf-8")
    return path


def write_korwikitq(folder, train, dev):
    write_records(folder / "KorWikiTQ_ko_train.json", train)
    write_records(folder / "KorWikiTQ_ko_dev.json", dev)
    return folder


def overrides(experiment, backbone, data, output, *more):
    return [f"+exp={experiment}", f"backbone.name={backbone}", f"data.root={data}", f"output_dir={output}", *more]


def train_here(*arguments):
    from experiments.configuration import load_config
    from experiments.train import train

    return train(load_config([*arguments, "trainer.enable_progress_bar=false"]))


def run(*command, check=True, **options):
    """A real process, from the environment that runs the tests."""
    program = Path(sys.executable).parent / command[0]
    result = subprocess.run([program, *map(str, command[1:])], capture_output=True, text=True, timeout=400, **options)
    assert not check or result.returncode == 0, result.stderr[-3000:]
    return result


def run_here(program, *arguments, check=True, cwd=".", stdin=""):
    """Like `run`, but in this process, which saves the seconds of importing torch."""
    main = importlib.import_module({"koreapas": "koreapas.cli.main", "koreapas-train": "experiments.run"}[program]).main
    command, out, err, status = [program, *map(str, arguments)], io.StringIO(), io.StringIO(), 0
    with mock.patch.multiple(sys, argv=command, stdin=io.StringIO(stdin), stdout=out, stderr=err), chdir(cwd):
        try:
            main()
        except SystemExit as ending:
            status = ending.code or 0
    assert not check or status == 0, err.getvalue()[-3000:]
    return subprocess.CompletedProcess(command, status, out.getvalue(), err.getvalue())


def cli(*arguments, **options):
    return run_here("koreapas", *arguments, **options).stdout


def assert_one_line_error(result, *words):
    assert result.returncode != 0
    assert len(result.stderr.strip().splitlines()) == 1, result.stderr
    assert all(word in result.stderr for word in words), result.stderr


def tabular_record(page, fruit, description=""):
    url = f"https://ko.wikipedia.org/w/index.php?title={page}"
    return {"T": page, "U": url, "Description": description, "Caption": "표", "TBL": [["과일", "값"], [fruit, "1"]]}


ADMIN_CONTEXT = (
    "과일 현황 12<br><table><tbody><tr><td rowspan='2'>산지</td><td rowspan='2'>과일</td><td colspan='2'>가격</td></tr>"
    "<tr><td>상</td><td>하</td></tr>"
    "<tr><td rowspan='2'>나주</td><td>배<br>(신고)</td><td>30</td><td>12</td></tr>"
    "<tr><td>감</td><td colspan='2'>12</td></tr></tbody></table>"
)


def admin_question(name, text, after="", **changes):
    """Its answer is the first `text` that follows `after` in the raw HTML."""
    answers = {"text": text, "answer_start": ADMIN_CONTEXT.index(text, ADMIN_CONTEXT.index(after))}
    return {
        "qa_type": 3,
        "question_id": name,
        "question": f"{name}은?",
        "is_impossible": False,
        "answers": answers,
    } | changes


def admin_json(questions):
    document = {"doc_id": "1", "doc_title": "과일 보고", "paragraphs": [{"context": ADMIN_CONTEXT, "qas": questions}]}
    return json.dumps({"Dataset": {}, "data": [document]}, ensure_ascii=False).encode("utf-8-sig")


def write_admin(folder):
    """As AI Hub delivers it: zips in subfolders, beside those of other kinds of question."""
    answers = [("30", ""), ("12", "30"), ("12", "감"), ("감", ""), ("나주", "")]
    for part, prefix in (("Training", "TL"), ("Validation", "VL")):
        questions = [
            admin_question(f"{prefix}{n}-{twin}", *answer) for n, answer in enumerate(answers) for twin in "ab"
        ]
        (folder / part).mkdir(parents=True)
        with zipfile.ZipFile(folder / part / f"{prefix}.zip", "w") as archive:
            archive.writestr(f"{prefix}_tableqa.json", admin_json([*questions, admin_question("part", "신고")]))
            archive.writestr(f"{prefix}_span_extraction.json", "not read")
    return folder


def write_english_data(folder, tables=60):
    """League tables, with questions in the layouts of both WikiTableQuestions and SQA."""
    rng = random.Random(0)
    for name in ("data", "csv", "table_csv"):
        (folder / name).mkdir(parents=True)
    wtq, sqa = [], []
    for number in range(tables):
        teams, goals = (
            rng.sample(["Reds", "Blues", "Greens", "Whites", "Lions", "Hawks"], 4),
            rng.sample(range(10, 99), 4),
        )
        lines = [("Team", "Goals"), *zip(teams, map(str, goals))]
        (folder / f"csv/{number}.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
        (folder / f"table_csv/{number}.csv").write_text("".join(",".join(line) + "\n" for line in lines))
        bound, best = sorted(goals)[rng.randrange(3)], goals.index(max(goals))
        answers = {
            f"how many teams had more than {bound} goals?": sum(goal > bound for goal in goals),
            "total goals?": sum(goals),
            "who had the most goals?": teams[best],
        }
        wtq += [f"q{number}-{n}\t{q}\tcsv/{number}.csv\t{a}\n" for n, (q, a) in enumerate(answers.items())]
        turns = {
            "the teams?": [(row, 0) for row in range(4)],
            "who scored most?": [(best, 0)],
            "their goals?": [(best, 1)],
        }
        sqa += [
            f"s{number}\t0\t{n}\t{q}\ttable_csv/{number}.csv\t{[*map(str, cells)]}\n"
            for n, (q, cells) in enumerate(turns.items())
        ]
    for split, part in (("train", slice(None, -30)), ("dev", slice(-30, None))):
        name = f"random-split-1-{split}.tsv"
        (folder / "data" / name).write_text("id\tutterance\tcontext\ttargetValue\n" + "".join(wtq[part]))
        (folder / name).write_text(
            "id\tannotator\tposition\tquestion\ttable_file\tanswer_coordinates\n" + "".join(sqa[part])
        )
    return folder


def write_family_triples(path, people=120):
    """Each person's parents come later in the list, and every third one directed a film."""
    rng, lines = random.Random(0), []

    def date(start):
        return f"{rng.randint(1, 28)} {rng.choice(['May', 'June', 'March'])} {start + rng.randrange(40)}"

    for number in range(people):
        name = f"Kin{number:03}"
        lines += [(name, "date of birth", date(1850)), (name, "date of death", date(1920))]
        lines.append((name, "country of citizenship", rng.choice(["Peru", "Chad", "Laos"])))
        for relation, step in (("father", 7), ("mother", 11), ("spouse", 29)):
            if number + step < people and rng.random() < 0.5:
                lines.append((name, relation, f"Kin{number + step:03}"))
        if number % 3 == 0:
            lines += [(f"Film{number:03}", "director", name), (f"Film{number:03}", "publication date", date(1900))]
    path.write_text("".join("\t".join(line) + "\n" for line in lines))
    return path


def snapshot(folder):
    """Every file's content, to show that nothing was lost."""
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


@contextmanager
def killed_at(step):
    """Training within it ends with an error as that step begins."""
    from lightning_modules.base import NetworkModule

    def kill(module, *_):
        if module.global_step == step:
            raise MemoryError

    with mock.patch.object(NetworkModule, "on_train_batch_start", kill), pytest.raises(MemoryError):
        yield


def full_disk(size, **environment):
    """Options for `run`, under which writing more than that to one file fails."""
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | environment | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would cache a cut .pyc
    }


def wait_for(condition, process):
    deadline = time.monotonic() + 300
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def assert_same_answer(one, other):
    """The last bits of a product depend on where in memory the weights lie."""
    assert (one.text, one.cells, one.reason) == (other.text, other.cells, other.reason)
    assert one.confidence == pytest.approx(other.confidence, abs=1e-5)


def layout_of(vocabulary, head, **encoding):
    system, _, settings = configured({"kind": head}, encoding)
    return system.layout(vocabulary, settings)


@contextmanager
def local_server(handler, **state):
    """On loopback, with `state` as its attributes and its address as `url`."""
    quiet = type("Quiet", (handler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
        vars(server).update(state, url=f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
