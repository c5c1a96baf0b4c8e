import os
import subprocess
import sys
from functools import partial
from itertools import pairwise
from zlib import crc32

import dask.bag
import dask.dataframe
import numpy as np
import pandas as pd
import psutil
import pyarrow.parquet
import pytest
from dask import delayed
from samples import near_copies

import textsim
from textsim import distributed
from textsim.distributed.tiles import TileSearch

DOCS = [*near_copies(110), None, "?!", "회의록 초안", "회의록초안", "lone \ud800 half"]
OTHERS = [*near_copies(40, seed=1), *DOCS[5:40:3], *DOCS[5:20:3]]


def bag(docs, *cuts):
    return dask.bag.from_delayed([delayed(partial(list, docs[a:b]))() for a, b in pairwise([0, *cuts, len(docs)])])


def assert_same(result, expected):
    assert type(result) is type(expected)
    for name, array in vars(expected).items():
        if isinstance(array, np.ndarray):
            assert getattr(result, name).dtype == array.dtype
            np.testing.assert_allclose(getattr(result, name), array, rtol=1e-12, err_msg=name)


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "containment"])
def test_results_equal_those_of_one_machine(client, small_steps, metric):
    docs, others, options = bag(DOCS, 0, 30, 30, 31), bag(OTHERS, 20), {"metric": metric, "threshold": 0.7}
    assert_same(distributed.pairs(docs, client=client, **options), textsim.pairs(DOCS, **options))
    assert_same(distributed.pairs(docs, others, client=client, **options), textsim.pairs(DOCS, OTHERS, **options))
    assert_same(distributed.dedup(docs, client=client, **options), textsim.dedup(DOCS, **options))
    expected = textsim.dedup(DOCS, against=OTHERS, **options)
    assert_same(distributed.dedup(docs, against=others, client=client, **options), expected)
    assert len(expected)


@pytest.fixture
def corpora(monkeypatch):
    """Collects each corpus that is searched, as the prefilters left it."""
    searched, all_tiles = [], TileSearch._all_tiles
    monkeypatch.setattr(
        TileSearch, "_all_tiles", lambda self, sides: searched.append(self.corpus) or all_tiles(self, sides)
    )
    return searched


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "weighted_jaccard"])
def test_the_prefilter_by_shares_of_terms_parts_no_pair(client, corpora, tune, metric):
    """The first lot has one list that is too long for a share, and is one group that is too large for a block."""
    tune(prefilter_always=True, block_values=500, crowded_shares=1)
    docs, options = [*(f"a b c d e f g h i j n{n}" for n in range(120)), *DOCS], {"metric": metric, "threshold": 0.7}
    assert_same(distributed.pairs(bag(docs, 0, 70), client=client, **options), textsim.pairs(docs, **options))
    assert len(set(corpora[-1].groups)) > 5
    result = distributed.dedup(bag(DOCS, 70), against=OTHERS, corpus=OTHERS[:9], client=client, **options)
    assert_same(result, textsim.dedup(DOCS, against=OTHERS, corpus=OTHERS[:9], **options))
    assert -1 in corpora[-1].groups


def test_the_prefilter_before_the_compiled_search(client, corpora, tune):
    tune(prefilter_always=True, step_size=32_768)
    docs = near_copies(8000, vocabulary=3000)
    assert_same(
        distributed.dedup(bag(docs, 3000), client=client, keep="last", metric="cosine"),
        textsim.dedup(docs, keep="last", metric="cosine"),
    )
    assert len(set(corpora[0].groups)) > 500


@pytest.mark.parametrize("metric", ["jaccard", "containment"])
def test_documents_with_few_repeated_shingles_are_never_counted(client, corpora, tune, metric):
    tune(bucket_bytes=1500)
    loners = [" ".join(f"x{number}y{place}" for place in range(3 + number % 2)) for number in range(40)]
    docs, options = [*loners, *DOCS], {"metric": metric, "tokenizer": "shingles", "threshold": 0.6}
    for keywords in ({"keep": "longest"}, {"against": OTHERS}):
        result = distributed.dedup(bag(docs, 0, 20, 90), client=client, **options, **keywords)
        assert_same(result, textsim.dedup(docs, **options, **keywords))
        assert len(result)
        assert np.count_nonzero(corpora[-1].sizes[:40] == 0) > 10


def test_ready_tokens_among_texts_are_not_prefiltered_out(client):
    docs, options = (
        ["plum jam on toast", ["plum jam on", "jam on toast"]],
        {"metric": "jaccard", "tokenizer": "shingles"},
    )
    with pytest.warns(UserWarning, match="tokens already"):
        assert list(distributed.pairs(bag(docs, 1), client=client, **options)) == [(0, 1, 1.0)]


@pytest.mark.parametrize(
    "options",
    [
        {"keep": "last", "metric": "dice"},
        {"keep": "longest", "metric": "containment", "tokenizer": "shingles"},
        {"keep": np.arange(len(DOCS)) % 7, "metric": "weighted_jaccard", "on_empty": "nan"},
        {"metric": "overlap", "tokenizer": str.split, "n_jobs": 2},
        {"metric": "angular", "corpus": OTHERS[:9]},
        {"vectorizer": textsim.Vectorizer(min_df=3, max_df=0.3, norm=None)},
        {"vectorizer": textsim.Vectorizer(max_features=12).fit(OTHERS[:9])},
    ],
    ids=lambda options: "-".join(options),
)
def test_options_mean_the_same(client, options):
    cuts = sorted(np.random.default_rng(len(str(list(options)))).integers(len(DOCS), size=2))
    result = distributed.dedup(bag(DOCS, *cuts), client=client, threshold=0.6, **options)
    assert_same(result, textsim.dedup(DOCS, threshold=0.6, **options))


def test_a_corpus_may_be_on_the_cluster_too(client):
    options = {"vectorizer": textsim.Vectorizer(min_df=2), "threshold": 0.5}
    result = distributed.pairs(bag(DOCS, 50), corpus=bag(OTHERS[:9], 4), client=client, **options)
    assert_same(result, textsim.pairs(DOCS, corpus=OTHERS[:9], **options))
    assert result.vectorizer is None


def test_a_vocabulary_that_the_client_has_comes_back(client):
    result = distributed.pairs(bag(DOCS), corpus=OTHERS, client=client)
    left, right, score = min(result, key=lambda pair: pair.score)
    assert textsim.similarity(DOCS[left], DOCS[right], vectorizer=result.vectorizer) == pytest.approx(score)


def test_series_and_token_sets(client):
    series = dask.dataframe.from_pandas(pd.Series(DOCS[:-1]), npartitions=3)
    assert_same(distributed.dedup(series, client=client), textsim.dedup(DOCS[:-1]))
    sets = [{1, 2}, ["1", "2"], {1, 2, 3}, "1 2", [], {1, 2}, ["1 2"], ("1", "2")]
    options = {"metric": "jaccard", "threshold": 0.6}
    assert_same(distributed.dedup(bag(sets, 3), client=client, **options), textsim.dedup(sets, **options))


@pytest.mark.parametrize("docs", [[], ["", None, "?!"]])
def test_nothing_to_compare(client, docs):
    assert_same(distributed.dedup(bag(docs, 0), client=client), textsim.dedup(docs))
    assert_same(distributed.pairs(bag(docs), [], client=client), textsim.pairs(docs, []))


def test_a_later_copy_gets_its_own_best_keeper(client):
    docs = ["a b c d e f x", "a b c d e f g h", "a b c d e f g h", "b c d e f g h", "a b c d e f g h"]
    result = distributed.dedup(bag(docs, 2), metric="jaccard", threshold=0.6, client=client)
    assert [pair[:2] for pair in result] == [(1, 0), (2, 0), (4, 3)]
    assert_same(result, textsim.dedup(docs, metric="jaccard", threshold=0.6))


def test_equal_hashes_merge_neither_terms_nor_documents(client):
    docs = ["plumless", "buckeroo"]
    assert len({crc32(doc.encode()) for doc in docs}) == 1
    assert not len(distributed.dedup(bag(docs, 1), client=client))


def test_huge_groups_cost_no_pairs(client, monkeypatch, tune):
    """The near-copies alone are 18 million pairs. They also take the compiled search."""
    docs = ["harbor cafe"] * 20_000 + [f"{' '.join('abcdefghijklmnopqrst')} n{number}" for number in range(6000)]
    searched, moved, search = [], [], TileSearch.pairs

    def counted(self, left, right=None):
        searched.append(len(left))
        for found in search(self, left, right):
            moved.append(found.size)
            yield found

    monkeypatch.setattr(TileSearch, "pairs", counted)
    tune(pairs_held=100_000)
    result = distributed.dedup(bag(docs, 9000, 23_000), metric="jaccard", client=client)
    assert result.kept.tolist() == [0, 20_000]
    assert max(searched) == 6001
    assert sum(moved) < 300_000


@pytest.mark.parametrize("stage", ["Weighting", "Searching"])
def test_a_killed_worker_changes_nothing(client, small_steps, stage):
    before = set(client.run(os.getpid).values())
    killed = []

    def kill(now, done, total):
        if now == stage and not killed:
            holdings = client.has_what()
            killed.append(client.run(os.getpid)[max(holdings, key=lambda worker: len(holdings[worker]))])
            psutil.Process(killed[0]).kill()

    result = distributed.dedup(bag(DOCS, 30, 60, 90), threshold=0.6, metric="cosine", client=client, progress=kill)
    assert_same(result, textsim.dedup(DOCS, threshold=0.6, metric="cosine"))
    client.wait_for_workers(2, timeout=60)
    assert before - set(client.run(os.getpid).values()) == set(killed) != set()


def test_pairs_go_to_parquet(client, small_steps, tmp_path):
    expected = textsim.pairs(DOCS, OTHERS, threshold=0.5).to_pandas()
    count = distributed.pairs_to_parquet(bag(DOCS, 50), OTHERS, path=tmp_path / "a", threshold=0.5, client=client)
    table = pyarrow.parquet.read_table(tmp_path / "a").sort_by([("left", "ascending"), ("right", "ascending")])
    pd.testing.assert_frame_equal(table.to_pandas(), expected)
    assert count == len(expected)
    assert distributed.pairs_to_parquet(["plum"], path=tmp_path / "b", client=client) == 0
    assert pyarrow.parquet.read_table(tmp_path / "b").column_names == ["left", "right", "score"]
    with pytest.raises(textsim.InputError, match="already exists"):
        distributed.pairs_to_parquet(DOCS, path=tmp_path / "a", client=client)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "b"]


def test_interrupted_pairs_leave_no_folder(client, small_steps, tmp_path):
    def interrupt(stage, done, total):
        if stage == "Searching" and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        distributed.pairs_to_parquet(bag(DOCS), path=tmp_path / "pairs", client=client, progress=interrupt)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("docs", "options", "message"),
    [
        (bag(["a", "b", ""], 2), {"others": [None], "on_empty": "raise"}, r"docs\[2\], others\[0\]"),
        (bag(["a", "b", 3], 2), {}, r"docs.partitions\[1\]\[0\] is of type int"),
        (bag([[1.5, 2.0]]), {}, "holds vectors"),
        (dask.dataframe.from_pandas(pd.DataFrame({"text": ["a"]})), {}, "one column"),
        ("plum jam", {}, "not one text"),
        (bag(["a"] * 9), {"max_pairs": 35}, "More than 35 pairs"),
        (bag(["a"]), {"metric": "euclidean"}, "one machine only"),
        (bag(["a"]), {"vectorizer": object()}, "textsim.Vectorizer"),
        (bag(["a"]), {"vectorizer": textsim.Vectorizer(max_features=1)}, "max_features"),
        (bag(["a", "b"], 1), {"vectorizer": textsim.Vectorizer(min_df=2)}, "leave no term"),
        (bag(["a"]), {"corpus": bag([])}, "no documents"),
        (bag(["a"]), {"treshold": 1}, "Unknown option"),
        (bag(["a"]), {"client": "127.0.0.1:1"}, "distributed.Client"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(client, docs, options, message):
    with pytest.raises(textsim.InputError, match=message):
        distributed.pairs(docs, **{"client": client, **options})


def test_without_dask_the_calls_name_the_extra():
    script = """
import sys
sys.modules.update(dask=None, distributed=None, pyarrow=None)
import textsim.distributed
try:
    textsim.distributed.dedup(["plum jam"], client=None)
except textsim.MissingExtraError as error:
    print(error)
"""
    assert ".[dask]" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout


def test_a_local_cluster_stops_quietly_with_tasks_in_flight():
    script = """
import contextlib, time
from textsim.distributed.cluster import connect
with contextlib.suppress(KeyboardInterrupt), connect("local", 2) as client:
    futures = [client.submit(time.sleep, 0.002, pure=False) for _ in range(5000)]
    raise KeyboardInterrupt
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.mark.parametrize("metric", ["levenshtein", "jaro_winkler"])
def test_strings_equal_those_of_one_machine(client, small_steps, tune, metric):
    tune(block_values=1500)
    docs, options = [*DOCS, "a\0b", "A\0B"], {"metric": metric, "threshold": 0.9}
    assert_same(distributed.pairs(bag(docs, 40), client=client, **options), textsim.pairs(docs, **options))
    assert_same(distributed.dedup(bag(docs, 40), client=client, **options), textsim.dedup(docs, **options))


@pytest.mark.parametrize("lists", [[["c++", "go"], ["c", "go!"]], [{1, 2}, {-1, -2}], [("a",), np.array(["b", "c"])]])
def test_token_lists_that_dask_has_turned_into_strings_are_refused(client, lists):
    with pytest.raises(textsim.InputError, match="convert-string"):
        distributed.pairs(dask.dataframe.from_pandas(pd.Series(lists)), client=client)
    with dask.config.set({"dataframe.convert-string": False}):
        assert not len(distributed.pairs(dask.dataframe.from_pandas(pd.Series(lists)), client=client))


def test_an_idle_tokenizer_is_named_on_the_client(client):
    with pytest.warns(UserWarning, match="tokens already"):
        distributed.pairs(bag([["plum"], ["jam"]]), tokenizer="chars", client=client)


@pytest.mark.parametrize("metric", ["cosine", "levenshtein"])
def test_workers_follow_the_tokenizers_rules(client, metric):
    docs = ["Muñoz™ paid 42", "<b>Munoz</b> paid 42", "Muñoz paid 42", "Muñoztm paid 42"]

    def labels(**settings):
        tokenizer = textsim.Tokenizer(**settings)
        result = distributed.dedup(bag(docs, 2), client=client, metric=metric, threshold=1, tokenizer=tokenizer)
        return result.labels.tolist()

    assert labels() == [0, 1, 0, 3]
    assert labels(rules=1) == [0, 1, 2, 0]
    assert labels(fold=True, ignore="markup") == [0, 0, 0, 3]
