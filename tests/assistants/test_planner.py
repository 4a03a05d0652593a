"""Against a server on loopback that replies as it is told; and a real one, if KOREAPAS_TEST_PLANNER names it."""

import json
import os
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import koreapas
from koreapas.assistants.planner import Planner

TABLE = koreapas.Table(["과일", "가격(원)"], [["사과", "1217"], ["포도", "3501"]], "장보기")
QUESTION = "알알이 달린 보랏빛 열매는 얼마야?"
GRAPES = [
    {"op": "filter", "where": {"op": "=", "of": "과일", "value": "포도"}},
    {"op": "select", "columns": ["가격(원)"]},
]


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            running.sent.append(self.rfile.read(int(self.headers["Content-Length"])))
            time.sleep(running.delay)
            self.send_response(running.status)
            self.end_headers()
            with suppress(ConnectionError):  # the client has stopped waiting
                self.wfile.write(running.body or json.dumps({"choices": [{"message": running.message}]}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        vars(running).update(sent=[], delay=0, status=200, body=b"", message={})
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def planned(server, question=QUESTION, timeout=30, **reply):
    vars(server).update(reply)
    planner = Planner(f"http://127.0.0.1:{server.server_port}", "tiny", timeout)
    return planner.second_try(koreapas.ask(TABLE, question), [TABLE])


def saying(*steps):
    return {"message": {"content": json.dumps({"steps": steps})}}


def test_a_declined_question_is_planned_and_says_so_and_no_figure_is_sent(server):
    answer = planned(server, **saying(*GRAPES))
    assert (answer.text, answer.planner, answer.question) == ("3501", "tiny", QUESTION)
    assert "언어 모델" in answer.explanation and "wrote this query" in answer.warnings[0]
    (sent,) = server.sent
    assert b"3501" not in sent and json.loads(sent)["response_format"]["json_schema"]["schema"]["$defs"]


def test_nothing_is_sent_for_a_question_that_was_answered(server):
    assert (planned(server, "포도 가격은?").planner, server.sent) == (None, [])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (saying(), "it declined"),
        ({"message": {"content": None, "refusal": "no"}}, "it declined"),
        ({"message": {"content": "3501원입니다"}}, "not a query"),
        ({"message": {"content": "3501"}}, "a query is a JSON object"),
        ({"body": b"<html>"}, "not a query"),
        ({"status": 500}, "status 500"),
        ({"status": 307}, "status 307"),
        ({"delay": 0.5, "timeout": 0.1}, "within 0.1 seconds"),
        (saying({"op": "python", "code": "1"}), "python"),
        (saying({"op": "select", "columns": ["색깔"]}), "no column"),
        (saying(GRAPES[0], {"op": "select", "columns": [{"constant": 4000}]}), "a value of its own"),
        (
            saying(GRAPES[0], {"op": "select", "columns": [{"op": "+", "left": "가격(원)", "right": 7}]}),
            "a value of its own",
        ),
        (
            saying(
                {"op": "filter", "where": {"op": "=", "of": "과일", "value": "귤"}},
                {"op": "aggregate", "values": [{"op": "count"}]},
            ),
            "no cell",
        ),
    ],
)
def test_any_other_reply_leaves_the_refusal_with_its_cause(server, reply, cause):
    answer = planned(server, **reply)
    assert answer.text is None and answer.reason and cause in answer.warnings[-1]


@pytest.mark.skipif("KOREAPAS_TEST_PLANNER" not in os.environ, reason="needs a language model's server")
def test_a_real_server_takes_the_schema():
    planner = Planner(os.environ["KOREAPAS_TEST_PLANNER"], timeout=600)
    answer = planner.second_try(koreapas.ask(TABLE, QUESTION), [TABLE])
    assert answer.planner or not any(cause in answer.warnings[-1] for cause in ("status", "reached", "seconds"))


def test_what_is_sent_does_not_line_up_as_rows_and_has_no_phone_number(server):
    staff = koreapas.Table(["이름", "전화번호"], [["하늘", "010-0000-1111"], ["가온", "010-0000-2222"]])
    server.message = saying()["message"]
    Planner(f"http://127.0.0.1:{server.server_port}", "tiny").second_try(koreapas.ask(staff, QUESTION), [staff])
    names, phones = json.loads(json.loads(server.sent[0])["messages"][1]["content"])["columns"]
    assert names["values"] == ["가온", "하늘"] and "values" not in phones
