import pickle

import numpy as np
import pytest
from encoders import ShortSighted, ToyModel, cosines

import textsim

WORDS = ["car", "automobile", "repair", "mend", "plum", "jam", "tart", "oil"]
RANDOM = np.random.default_rng(5)
DOCS = [" ".join(RANDOM.choice(WORDS, RANDOM.integers(1, 5))) for _ in range(70)]


def by_definition(docs, metric, blend):
    options = {} if metric == "levenshtein" else {"tokenizer": "auto"}
    wording = textsim.similarity_matrix(docs, metric=metric, **options)
    return (1 - blend) * wording + blend * cosines(docs, docs), {"metric": metric, "blend": blend, **options}


@pytest.mark.parametrize("metric", ["cosine", "containment", "levenshtein"])
@pytest.mark.parametrize("blend", [0, 0.4, 1])
def test_scores_and_searches_agree_with_the_definition(metric, blend):
    expected, options = by_definition(DOCS, metric, blend)
    options["model"] = ToyModel()
    assert textsim.similarity_matrix(DOCS, **options) == pytest.approx(expected)
    assert textsim.distance_matrix(DOCS, **options) == pytest.approx(1 - expected, abs=1e-9)

    np.fill_diagonal(expected, -1)
    counted = expected if metric == "containment" else np.triu(expected)
    for threshold in (0.3, 0.62, 1):
        found = textsim.pairs(DOCS, threshold=threshold, **options)
        assert np.c_[found.left, found.right].tolist() == np.argwhere(counted >= threshold - 1e-9).tolist()
        assert found.score == pytest.approx(expected[found.left, found.right])
    best = textsim.nearest(DOCS, k=3, **options)
    assert best.score.reshape(-1, 3) == pytest.approx(-np.sort(-expected)[:, :3])


def test_every_job_sees_synonyms():
    docs, options = ["repair car", "plum jam", "mend automobile", "jam plum tart"], {"model": ToyModel(), "blend": 0.9}
    assert textsim.dedup(docs, **options).labels.tolist()[:3] == [0, 1, 0]
    assert textsim.match(["자동차 수리"], docs[:2], **options).right.tolist() == [0]
    assert textsim.cluster(docs, 2, **options).labels.tolist() == [0, 1, 0, 1]
    assert textsim.paired_similarity(docs[:1], docs[2:3], **options) == pytest.approx([0.9])
    assert textsim.distance(docs[0], docs[2], **options) == pytest.approx(0.1)
    assert textsim.similarity({"car", "repair"}, {"mend", "automobile"}, "jaccard", **options) == pytest.approx(0.9)


def test_equal_texts_score_exactly_one():
    assert {textsim.similarity(doc, doc, model=ToyModel(), blend=0.3) for doc in DOCS[:10]} == {1.0}


def test_an_explanation_gives_the_models_part_beside_the_terms():
    why = textsim.explain("repair car", "mend car", tokenizer="auto", model=ToyModel(), blend=0.6)
    assert why.model == pytest.approx((0.6, 1, 0.6))
    assert dict(why.shared) == pytest.approx({"car": 0.2})
    assert why.score == pytest.approx(0.2 + why.rest) == 0.8
    assert "meaning" in str(why)
    assert "all other columns" not in str(why)
    assert why.to_pandas().side.tolist()[:2] == ["model", "shared"]


def test_each_distinct_text_is_encoded_once_and_no_empty_one():
    model, stages = ToyModel(), set()
    textsim.nearest([*DOCS, "", "?!"], DOCS, model=model, progress=lambda stage, *_: stages.add(stage))
    assert sorted(model.asked) == sorted(set(DOCS))
    assert "Encoding" in stages

    model, rows = ToyModel(), [{"a": "car", "b": "jam"}, {"a": "jam", "b": "car"}]
    textsim.dedup(rows, metric="cosine", model=model)
    assert sorted(model.asked) == ["car", "jam"]


def test_the_model_does_not_read_what_the_tokenizer_ignores():
    model = ToyModel()
    textsim.similarity("<b>car</b>", "jam", tokenizer=textsim.Tokenizer(ignore="markup"), model=model)
    assert sorted(model.asked) == ["car", "jam"]


def test_empty_documents_follow_the_usual_rule():
    assert textsim.similarity("", "car", model=ToyModel()) == 0
    assert np.isnan(textsim.similarity("", "", model=ToyModel(), on_empty="nan"))
    assert len(textsim.dedup(["", None, "!"], model=ToyModel())) == 0
    assert len(textsim.pairs([], model=ToyModel())) == 0


def test_the_end_of_a_long_text_counts():
    model, start = ShortSighted(), "plum jam tart oil " * 2
    assert textsim.similarity(start + "car " * 40, start + "mend " * 40, model=model, blend=1) < 0.5
    assert max(len(text.split()) for text in model.asked) <= model.max_seq_length


def test_a_result_survives_pickling():
    found = textsim.pairs(DOCS[:20], model=ToyModel(), threshold=0.6)
    left, right, score = next(iter(found))
    assert pickle.loads(pickle.dumps(found)).explain(left, right).score == pytest.approx(score)


class Miscounting:
    def encode(self, texts):
        return np.ones((len(texts) + 1, 3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"blend": 0.5}, "Pass model="),
        ({"model": ToyModel(), "blend": 1.5}, "from 0 to 1"),
        ({"model": ToyModel(), "blend": float("nan")}, "from 0 to 1"),
        ({"model": ToyModel(), "metric": "euclidean"}, "no use for model="),
        ({"model": 7}, "encode method"),
        ({"model": Miscounting()}, "one vector"),
    ],
)
def test_what_cannot_work_is_refused(options, message):
    with pytest.raises(textsim.InputError, match=message):
        textsim.similarity("car", "jam", **options)


def test_vectors_and_missing_folders_are_refused(tmp_path):
    with pytest.raises(textsim.InputError, match="vectors already"):
        textsim.pairs(np.eye(3), model=ToyModel())
    with pytest.raises(textsim.InputError, match="no folder"):
        textsim.pairs(["car"], model=tmp_path / "absent")


@pytest.mark.parametrize("metric", ["cosine", "levenshtein"])
def test_an_index_gives_the_same_scores_and_encodes_its_documents_once(metric):
    model, index, stored = ToyModel(), textsim.Index(), sorted(set(DOCS))
    index.add(stored)
    options = {"tokenizer": "auto", "corpus": stored} if metric == "cosine" else {}
    for query in ("자동차 수리", "automobile jam k8s"):
        expected = textsim.nearest([query], stored, metric=metric, model=ToyModel(), **options)
        hits = index.query(query, metric=metric, model=model)
        assert [hit.score for hit in hits] == pytest.approx(expected.score)
    assert len(model.asked) == len(stored) + 2


def test_an_index_rejects_a_copy_in_other_words():
    index = textsim.Index()
    index.add(["repair car"], ids=["old"])
    intake = index.add_new(["mend automobile", "plum jam"], model=ToyModel(), blend=0.9)
    assert [(each.position, each.duplicate_of) for each in intake] == [(0, "old")]
