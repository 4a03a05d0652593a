import random

from datamodules.written import written_tables
from koreapas.generation.written.examples import written_examples
from koreapas.generation.written.reading import blocks, read_block


def test_every_written_tree_runs_on_its_table_and_gives_something():
    count = 0
    for number, block in enumerate(blocks()):
        written = read_block(block)
        examples = written_examples(written, str(number), random.Random(0))
        assert [one.question for one in examples] == [one.text for one in written.questions]
        count += len(examples)
    assert count > 5000


def test_no_table_is_in_two_splits():
    train, validation, test = (
        {str(table.rows) for table in written_tables(split)} for split in ("train", "validation", "test")
    )
    assert validation and test and not (train & validation or train & test or validation & test)
