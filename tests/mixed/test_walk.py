"""Operations in any order. For a long run: TEST_WALKS=200 scripts/test tests/mixed"""

import os

import pytest

from termbank.db import transactions
from termbank.jobs import queue
from tests.mixed import ledger
from tests.mixed.walk import Walk

STEPS = 120


@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_WALKS", 3))))
def test_nothing_raises_no_work_is_lost_and_every_file_stays_whole(seed, transactional_db, monkeypatch):
    for name, value in {"FIRST_TURN": 2, "SMALLEST_TURN": 2, "LARGEST_TURN": 2, "GAP_SECONDS": 0}.items():
        monkeypatch.setattr(transactions, name, value)  # so that small jobs, too, have turns to come between
    walk = Walk(seed)
    try:
        for number in range(1, STEPS + 1):
            walk.step()
            if number % 10 == 0:
                walk.settle()
            ledger.check_no_job_broke()
            walk.ledger.check_files_are_whole()
            walk.ledger.check_no_work_is_gone()
            ledger.check_query_tables(settled=not queue.ready().exists())
    finally:
        print(walk.story())
    assert walk.ledger.files or walk.ledger.marked or walk.ledger.remarks
