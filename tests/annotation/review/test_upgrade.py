import gzip
import sqlite3
from contextlib import closing

from tests.support.processes import ROOT, Installation

PACE = """
from annotation.review import dashboard
corpus = Corpus.objects.get(name="hard text")
print([(each.pairs, each.opinions, each.seconds) for each in dashboard.reviewers(corpus.pk)])
"""


def test_the_time_that_pairs_took_in_the_first_release_still_counts(tmp_path):
    path = tmp_path / "termbank.sqlite3"
    path.write_bytes(gzip.decompress((ROOT / "tests/fixtures/0.1.0/termbank.sqlite3.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE annotation_effort SET seconds = 10 * id")
    assert Installation(tmp_path).run("shell", "-c", PACE).stdout.endswith("[(1, 1, 15.0)]\n")
