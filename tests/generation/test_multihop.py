import datetime
import gzip
import json
import random
import re
from collections import Counter

import pytest

from koreapas import KoreapasError
from koreapas.generation.multihop.generate import generate
from koreapas.generation.multihop.knowledge import Knowledge, Paragraph
from koreapas.generation.multihop.questions import Builder, Rejected
from koreapas.generation.multihop.sources import read_names, read_triples, read_wikidata
from koreapas.systems.multihop.language import Language
from tests.support import assert_one_line_error, cli, run_here, shared_data, write_family_triples

# The checker's own idea of the words, which shares nothing with the generator's rules.
KIN = {
    "paternal grandfather": ("father", "father"),
    "paternal grandmother": ("father", "mother"),
    "maternal grandfather": ("mother", "father"),
    "maternal grandmother": ("mother", "mother"),
    "father-in-law": ("spouse", "father"),
    "mother-in-law": ("spouse", "mother"),
    "stepmother": ("father", "spouse"),
    "stepfather": ("mother", "spouse"),
}


def derive(record):
    """The answer, from the question's words and the evidence alone."""
    question, evidence = record["question"], record["evidences"]
    if record["type"] in ("compositional", "inference"):
        (subject, first, bridge), (again, second, answer) = evidence
        assert subject in question and bridge == again and bridge not in question and answer not in question
        if record["type"] == "inference":
            assert KIN[re.search("|".join(KIN), question)[0]] == (first, second)
        else:
            assert first in question or (first, "born") == ("place of birth", question[-5:-1])
        return answer
    names = list(dict.fromkeys(subject for subject, _, _ in evidence if subject in question))
    ends = [next(o for s, _, o in evidence if s == name) for name in names] if "bridge" in record["type"] else names
    values = [[o for s, _, o in evidence if s == end] for end in ends]
    if "same" in question or "share" in question:
        return "yes" if values[0] == values[1] else "no"
    days = [[datetime.datetime.strptime(text, "%d %B %Y").toordinal() for text in some] for some in values]
    sizes = [some[1] - some[0] if len(some) == 2 else some[0] for some in days]
    wants_less = re.search("first|earlier|older|shorter", question)
    return names[sizes.index(min(sizes) if wants_less else max(sizes))]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("multihop")
    cli("multihop", "generate", "--triples", write_family_triples(folder / "facts.tsv"), "--out", folder / "out")
    return folder, {path.stem: json.loads(path.read_text()) for path in (folder / "out").iterdir()}


def all_records(files):
    return [record for name, records in files.items() if name != "statistics" for record in records]


def test_an_independent_checker_derives_every_answer_from_its_evidence(made):
    records = all_records(made[1])
    assert len(records) > 300 and len({record["type"] for record in records}) == 4
    for record in records:
        assert derive(record) == record["answer"], record["question"]
        context = dict(record["context"])
        assert len(context) == 10 and record["rendered"] == list(context)
        for (title, number), (subject, _, value) in zip(record["supporting_facts"], record["evidences"], strict=True):
            assert title == subject and value in context[title][number]


def test_splits_share_no_question_entity_and_are_balanced(made):
    files = made[1]
    sets = {"train": files["train_medium"] + files["train_hard"], "dev": files["dev"], "test": files["test"]}
    named = [{s for r in some for s, _, _ in r["evidences"] if s in r["question"]} for some in sets.values()]
    assert sum(map(len, named)) == len(set().union(*named))
    for name in ("dev", "test"):
        counts = Counter(record["type"] for record in sets[name])
        assert len(counts) == 4 and len(set(counts.values())) == 1
    answers = Counter(record["answer"] for record in sets["train"])
    assert answers["yes"] == answers["no"] > 5
    assert files["statistics"]["splits"]["dev"]["questions"] == len(files["dev"]) and files["statistics"]["rejected"]


def test_output_is_seeded_and_never_overwritten(made):
    folder, files = made
    for seed in (0, 1):
        cli("multihop", "generate", "--triples", folder / "facts.tsv", "--out", folder / str(seed), "--seed", seed)
        assert (json.loads((folder / f"{seed}/dev.json").read_text()) == files["dev"]) == (seed == 0)
    command = ["multihop", "generate", "--triples", folder / "facts.tsv", "--out", folder / "out"]
    assert_one_line_error(run_here("koreapas", *command, check=False), "exists")


def knowledge_of(triples, language="en", **articles):
    knowledge = Knowledge(Language.load(language))
    for triple in triples:
        knowledge.add(*triple)
    knowledge.articles = {name: Paragraph(name, [text]) for name, text in articles.items()}
    return knowledge


def test_what_one_hop_solves_is_medium_and_distractors_have_a_gold_type():
    triples = [(f"Film{n}", "director", f"Person{n}") for n in range(40)]
    triples += [(f"Person{n}", "place of birth", f"Town{n}") for n in range(40)]
    triples += [(f"Land{n}", "capital", f"Town{n}") for n in range(40)]
    splits, _ = generate(knowledge_of(triples), single_hop=lambda record: record.answer.endswith(("1", "2")))
    assert sorted(record.answer[-1] for record in splits["train_medium"]) == [*"11112222"]
    assert splits["dev"] and not any(record.answer[-1] in "12" for record in splits["dev"] + splits["test"])
    assert not any(title.startswith("Land") for record in splits["train_hard"] for title, _ in record.context)


@pytest.mark.parametrize(
    ("film", "person", "more", "reason"),
    [
        ("Dawn is a film.", "Kim was born in Oslo.", [], "value_not_in_paragraph"),
        ("Dawn stars Kim.", "Kim was born in Oslo.", [], "no_keyword_of_the_relation"),
        ("Dawn, directed by Kim, is set in Oslo.", "Kim was born in Oslo.", [], "first_paragraph_names_the_answer"),
        ("Dawn was directed by Kim.", "Kim, of Dawn, was born in Oslo.", [], "second_paragraph_names_the_first_entity"),
        ("Dawn was directed by Kim.", "Kim was born in Oslo.", [("Dawn", "director", "Lee")], "several_true_answers"),
    ],
)
def test_each_check_rejects_with_its_reason(film, person, more, reason):
    knowledge = knowledge_of(
        [("Dawn", "director", "Kim"), ("Kim", "place of birth", "Oslo"), *more], Dawn=film, Kim=person
    )
    with pytest.raises(Rejected, match=reason):
        Builder(knowledge, random.Random(0)).chain("Dawn", "director", "place of birth")


def test_korean_inference_needs_the_sex_that_its_word_implies():
    triples = [
        ("민준", "spouse", "서연"),
        ("서연", "father", "도현"),
        ("하늘", "spouse", "지우"),
        ("지우", "father", "태식"),
    ]
    triples += [("민준", "sex or gender", "남성"), ("유나", "mother", "은희"), ("은희", "father", "만수")]
    found = {
        one.answer: (one.type, one.text) for one in Builder(knowledge_of(triples, "ko"), random.Random(0)).chains()
    }
    assert found == {
        "도현": ("inference", "민준의 장인은 누구인가?"),
        "만수": ("inference", "유나의 외할아버지는 누구인가?"),
        "태식": ("compositional", "하늘의 배우자의 아버지는 누구인가?"),
    }


def test_an_uncle_on_each_side_is_no_single_uncle():
    triples = [("Ann", "father", "Bob"), ("Bob", "sibling", "Cal"), ("Ann", "mother", "Dee"), ("Dee", "sibling", "Ed")]
    knowledge = knowledge_of([*triples, ("Cal", "P21", "Q6581097"), ("Ed", "sex or gender", "male")])
    texts = {one.text for seed in range(8) for one in Builder(knowledge, random.Random(seed)).chains()}
    assert texts and all("paternal uncle" in text or "maternal uncle" in text for text in texts)


def test_there_are_at_least_28_rules_and_a_users_file_adds_more(tmp_path):
    (tmp_path / "more.toml").write_text('[rules]\nboss = ["spouse > employer"]\n[kin]\nboss = ["provider"]\n')
    assert len(Language.load("en", tmp_path / "more.toml").rules) == len(Language.load("en").rules) + 1 >= 29
    (tmp_path / "more.toml").write_text('[lower]\narea = ["Is {x} small?"]\n')
    with pytest.raises(KoreapasError, match="one hop could answer it"):
        Language.load("en", tmp_path / "more.toml")


def test_a_wikidata_dump_is_streamed(tmp_path):
    def claim(kind, value, rank="normal"):
        return {"rank": rank, "mainsnak": {"datavalue": {"type": kind, "value": value}}}

    claims = {
        "P569": [claim("time", {"time": "+1397-05-00T00:00:00Z", "precision": 10})],
        "P22": [claim("wikibase-entityid", {"id": "Q2"}), claim("wikibase-entityid", {"id": "Q9"}, "deprecated")],
        "P25": [{"rank": "normal", "mainsnak": {"snaktype": "somevalue"}}],
    }
    entities = [
        {"id": "Q1", "labels": {"ko": {"value": "세종"}}, "claims": claims},
        {"id": "Q2", "labels": [], "claims": []},
    ]
    (tmp_path / "dump.json.gz").write_bytes(
        gzip.compress(("[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n").encode())
    )
    read_wikidata(knowledge := Knowledge(Language.load("ko")), tmp_path / "dump.json.gz")
    assert knowledge.facts == {"Q1": {"date of birth": ["1397년 5월"], "father": ["Q2"]}}
    assert knowledge.paragraph("Q1") == ("세종", ["세종의 출생일은 1397년 5월이다."], True)


def test_the_usual_korean_name_is_chosen_among_aliases():
    read_names(knowledge := Knowledge(Language.load("ko")), shared_data("multihop/wikidata_names.jsonl.gz"))
    assert [knowledge.name(entity) for entity in ("Q142", "Q183", "Q145", "Q46")] == ["프랑스", "독일", "영국", "유럽"]


def test_infoboxes_give_korean_comparisons_with_the_right_particles(tmp_path):
    boxes = {"가람 대학교<br>Garam University": "1946년 3월 (80년 전)", "나루 학원 영어: Naru": "1990년"}
    html = "<table class='infobox'><caption>{}</caption><tr><th>설립</th><td>{}</td></tr>"
    html += "<tr><th>종류</th><td>사립</td></tr></table>"
    (tmp_path / "boxes.jsonl").write_text("\n".join(json.dumps({"html": html.format(*box)}) for box in boxes.items()))
    cli("multihop", "generate", "--language", "ko", "--infoboxes", tmp_path / "boxes.jsonl", "--out", tmp_path / "out")
    (record,) = json.loads((tmp_path / "out/train_hard.json").read_text(encoding="utf-8"))
    assert record["question"].startswith(("가람 대학교와 나루 학원 ", "나루 학원과 가람 대학교 "))
    assert record["answer"] == ("나루 학원" if "나중" in record["question"] else "가람 대학교")


@pytest.mark.parametrize(
    "text",
    ["민준\tP22\t도현\r", '"Object"\t"note"\t"property"\t"subject"\r\n"도현"\t""\t"father"\t"민준"\r\n\t\t\t\r\n'],
)
def test_triples_read_alike_however_they_are_saved(tmp_path, text):
    (tmp_path / "facts.tsv").write_bytes(text.encode("utf-8-sig"))
    read_triples(knowledge := Knowledge(Language.load("ko")), tmp_path / "facts.tsv")
    assert knowledge.facts == {"민준": {"father": ["도현"]}}


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "facts.tsv").write_text("a\tfather\tb\na,father,b\n")
    command = ["multihop", "generate", "--triples", tmp_path / "facts.tsv", "--out", tmp_path / "out"]
    assert_one_line_error(run_here("koreapas", *command, check=False), "line 2 of", "parted by tabs")
