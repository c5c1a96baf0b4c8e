"""Each of the judge's kernels against the plain way."""

import numpy as np
import pytest
from scipy import sparse

import textsim
from textsim import Tokenizer
from textsim.runtime.scratch import Scratch
from textsim.runtime.work import Work
from textsim.scorers.judge import pair_keys
from textsim.scorers.judge.blocking import Neighbours, block, with_cosines
from textsim.scorers.judge.compared_pairs import ComparedPairs
from textsim.scorers.judge.comparisons import Level, compare
from textsim.scorers.judge.distinct_records import DistinctRecords, Field
from textsim.scorers.judge.graph_features import MOST_ONWARD, Graph, partners_of_partners
from textsim.scorers.judge.learning import SLIP, Lesson
from textsim.scorers.judge.lookup import Lookup, LookupSearch
from textsim.scorers.judge.precedents import Precedents
from textsim.scorers.judge.rivals import Rivals
from textsim.scorers.judge.row_products import row_products, single_parts
from textsim.search.found import Found, in_order, joined


def rows_of(**columns):
    return DistinctRecords.of([columns], list(map(Field, columns)), Tokenizer(fold=True), Work()).records


def candidates_of(rows):
    candidates = block(rows, Work())
    return with_cosines(candidates.vectors, candidates.keys)


def random_rows(n=300):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefgh"), 4)) for _ in range(200)]
    return rows_of(**{name: [" ".join(random.choice(words, 3)) for _ in range(n)] for name in "xy"})


def test_neighbours_in_a_small_table_are_the_nearest():
    vectors = random_rows().vectors(Work())
    cosines = (vectors @ vectors.T).toarray()
    assert cosines.diagonal() == pytest.approx(1, abs=1e-5)
    np.fill_diagonal(cosines, 0)
    nearest = Neighbours(vectors, np.arange(100, 300), Work()).nearest(np.arange(200), 5)
    found = nearest.pairs(5)
    assert nearest.cosines == pytest.approx(-np.sort(-cosines[:200, 100:])[:, :5], abs=1e-5)
    assert found.score == pytest.approx(cosines[found.left, found.right], abs=1e-5)


def test_neighbours_do_not_depend_on_the_rows_that_asked_before(tune):
    tune(step_size=1 << 30)  # the sums of one step then pass what they can hold, and start again
    neighbours = Neighbours(random_rows(200).vectors(Work()), np.arange(200), Work())
    many = neighbours.nearest(np.tile(np.arange(200), 15), 3)
    assert many.partners.tolist() == neighbours.nearest(np.arange(200), 3).partners.tolist() * 15


def test_a_row_of_common_terms_alone_still_finds_partners(monkeypatch):
    monkeypatch.setattr("textsim.scorers.judge.blocking.LEAST_BUDGET", 10)
    monkeypatch.setattr("textsim.scorers.judge.blocking.ALL_BUDGETS", 0)
    vectors = sparse.csr_array(np.ones((100, 1), np.float32))
    found = Neighbours(vectors, np.arange(100), Work()).nearest(np.array([0, 50, 99]), 2).pairs(2)
    assert found.left.tolist() == [0, 0, 50, 50, 99, 99]
    assert abs(found.left - found.right).max() <= 10


def test_compiled_kernels_agree_with_their_plain_twins(tune):
    random = np.random.default_rng(0)
    words = ["harbour", "harbor", "har", "bour", "h", "x200", "x2000b", "12", "솔바람", "솔바럼", "street", "st"]
    rows = rows_of(**{name: [" ".join(random.choice(words, size)) for size in range(5)] * 5 for name in "xy"},
                   z=[" ".join(random.choice(words, 3)) for _ in range(25)])  # fmt: skip
    twins = []
    for delay in (np.inf, 0):
        tune(compile_delay=delay)
        twins.append(compare(rows, candidates_of(rows)))
    for plain, compiled in zip(*twins, strict=True):
        assert plain.tolist() == compiled.tolist()


@pytest.mark.parametrize(
    ("cells", "level"),
    [
        (["Plum jam", "plum JAM!"], Level.EQUAL),
        (["22 May 1983", "1983-05-22"], Level.EQUAL),
        (["harbour cafe", "harbor cafe"], Level.MISSPELT),
        (["harbour cafe", "harbour cafe annex"], Level.EXTENDED),
        (["harbour cafe", "harbour books"], Level.OTHER_WORD),
        (["flat 1998", "flat 1999"], Level.CONFLICT),
        (["oil", "tart"], Level.DIFFERENT),
        (["n/a", "x"], Level.ONE_BLANK),
    ],
)
def test_levels(cells, level):
    pair = Found(np.array([0]), np.array([1]), np.zeros(1))
    assert compare(rows_of(cell=cells, other=["p", "q"]), pair).levels[0, 0] == level


def test_common_partners():
    random = np.random.default_rng(0)
    upper = np.triu(random.uniform(0.1, 1, (30, 30)) * (random.random((30, 30)) < 0.3), 1)
    left, right = np.nonzero(upper)
    links, matrix = Found(left, right, upper[left, right]), upper + upper.T
    features = Graph.of(random_rows(30), links).features(links)
    assert features[2] == pytest.approx((matrix[left] * matrix[right]).max(axis=1))


def test_partners_of_partners_are_reached_through_the_best_one():
    links = Found(np.array([0, 0, 1, 1, 2]), np.array([1, 2, 3, 4, 5]), np.array([0.9, 0.6, 0.8, 0.2, 0.95]))
    reached = pair_keys.rows_of(partners_of_partners(links, 6))
    assert list(zip(*reached, strict=True)) == [(0, 3), (0, 5), (1, 2)]


def test_only_so_many_partners_of_a_partner_are_followed():
    leaves = np.arange(1, 101)
    left, right = pair_keys.rows_of(partners_of_partners(Found(0 * leaves, leaves, 0.6 + leaves / 1000), 101))
    assert right[left == 1].tolist() == leaves[-MOST_ONWARD:].tolist()


def test_only_a_link_between_two_surer_groups_loses_to_rivals():
    links = Found(np.array([0, 1, 2, 3]), np.array([1, 2, 3, 4]), np.array([0.999, 0.8, 0.999, 0.8]))
    rivals = Rivals.of(Graph.of(random_rows(5), links), links, np.ones(4), Work())
    assert rivals.weights == pytest.approx([0, -3, 0, 0], abs=0.02)


@pytest.mark.parametrize(("log_odds", "is_usual"), [(0.5, False), (5.0, True)])
def test_many_unsure_pairs_are_no_precedent_for_each_other(log_odds, is_usual):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfghklmnprst"), 9)) for _ in range(300)]
    names = [name for word in sorted(words[:100]) for name in (word, word[:-1] + "a")]
    rows = rows_of(name=names, town=words[100:])
    pairs = compare(rows, Found(np.arange(0, 200, 2), np.arange(1, 200, 2), np.ones(100)))
    compared = ComparedPairs(Found(*pairs[:3]), [pairs], [100], Work())
    precedents = Precedents.of(rows, [Field("name"), Field("town")], compared, np.full(100, log_odds), None)
    assert (log_odds + precedents.weights > 0).tolist() == [is_usual] * 100


def test_pairs_that_share_outcomes_measure_as_they_do_alone():
    rows = random_rows(40)
    pairs = candidates_of(rows)
    together = compare(rows, pairs).where(np.arange(30, 90)).trimmed()
    assert len(together.measures) < together.levels.size
    for place in range(together.size):
        alone = compare(rows, pairs.where([30 + place]))
        assert together.measures[together.outcomes[place]].tolist() == alone.measures[alone.outcomes[0]].tolist()
        assert together.levels[place].tolist() == alone.levels[0].tolist()


def test_a_lookup_answers_as_its_whole_matrix_does():
    random = np.random.default_rng(0)
    upper = np.triu(random.uniform(0.1, 1, (12, 12)) * (random.random((12, 12)) < 0.4), 1)
    distinct_row, rows = random.integers(12, size=30), np.arange(30)
    lookup = Lookup(Found(*np.nonzero(upper), upper[upper > 0]), distinct_row, 12)
    whole = (upper + upper.T + np.eye(12))[distinct_row][:, distinct_row]
    assert lookup.grid(rows[:20], rows[5:]).tolist() == whole[:20, 5:].tolist()
    assert lookup.score(rows, rows[::-1]).tolist() == whole[rows, rows[::-1]].tolist()
    for right, wanted in ((None, np.triu(whole, 1)), (rows, whole - np.eye(30))):
        found = in_order(joined(LookupSearch(lookup, 0.5).pairs(rows, right)))
        assert np.array(found[:2]).tolist() == np.array(np.nonzero(wanted >= 0.5)).tolist()
        assert found.score.tolist() == wanted[wanted >= 0.5].tolist()


def test_row_products_are_those_of_scipy(tune):
    matrix = sparse.random_array((40, 25), density=0.3, format="csr", dtype=np.float32, random_state=0)
    left, right = np.random.default_rng(0).integers(40, size=(2, 200)) // [[8], [1]]
    products = matrix[left].multiply(matrix[right]).toarray()
    for delay in (np.inf, 0):
        tune(compile_delay=delay)
        sums, peaks = row_products(single_parts(matrix), 25, left, right)
        assert sums == pytest.approx(products.sum(axis=1))
        assert peaks.tolist() == products.max(axis=1).tolist()


def test_comparisons_that_wait_on_disk_give_the_same_scores(tune, monkeypatch):
    names = "harbour cafe", "harbor cafe", "zinc bar"
    rows = [{"name": f"{name} {n // 2}", "town": f"town {n % 7}"} for n in range(60) for name in names]
    held = textsim.pairs(rows, metric="auto", threshold=0.01)
    put_away = []
    monkeypatch.setattr("textsim.runtime.work.Scratch", lambda: put_away.append(Scratch()) or put_away[-1])
    tune(pairs_held=10, step_size=1000)
    spilled = textsim.pairs(rows, metric="auto", threshold=0.01)
    assert put_away[0].size > 0
    assert (spilled.left.tolist(), spilled.right.tolist()) == (held.left.tolist(), held.right.tolist())
    assert spilled.score == pytest.approx(held.score, abs=1e-5)


def test_a_lesson_is_the_most_probable_one():
    from scipy.optimize import minimize
    from scipy.special import expit

    random = np.random.default_rng(0)
    traits, log_odds = np.column_stack([np.ones(40), random.random((40, 4))]), random.normal(size=40)
    same, prior = traits[:, 2] > 0.5, Lesson.none_yet(traits)

    def cost(weights):
        meant = expit(np.where(same, 1, -1) * (log_odds + traits @ weights))
        surprise = -np.log((1 - SLIP) * meant + SLIP * (1 - meant)).sum()
        return surprise + weights @ np.linalg.solve(prior.covariance, weights) / 2

    assert prior.after(traits, log_odds, same).weights == pytest.approx(minimize(cost, np.zeros(5)).x, abs=0.02)
