"""What the quickstart shows when it has finished."""

from pathlib import Path

from koreapas.cli.answering import show_answer
from koreapas.generation.questions.embedded import embedded_tables
from koreapas.loading.load import load

# On the first embedded table, which is held out of training.
QUESTIONS = ["용산구의 세대 수는?", "면적이 가장 넓은 구는 어디야?", "해운대구의 인구는 몇 명이야?"]


def demonstrate(model: Path) -> None:
    print()
    tables = embedded_tables()[:1]
    for answer in load(model).ask_all(tables, QUESTIONS):
        show_answer(answer, tables)
    print('Ask your own file:  koreapas ask FILE "QUESTION"')
    print("Or in a browser:    koreapas serve")
    print(f"Those use the default model, which has learnt from more. For this one, add --model {model}")
