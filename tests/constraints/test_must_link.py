import pytest

from textsim import InputError, dedup, match

JAMS_AND_OILS = ["plum jam", "Plum jam!", "PLUM JAM", "engine oil", "Engine oil!", "ENGINE OIL"]
LINKAGES = ["keeper", "average", "connected"]


def labels(decisions, docs=JAMS_AND_OILS, **options):
    return dedup(docs, decisions=decisions, **options).labels.tolist()


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("pair", [(1, 4), (0, 3), (5, 0), (2, 3)])
def test_one_answer_joins_two_whole_groups(pair, linkage):
    assert labels([(*pair, True)], linkage=linkage) == [0] * 6
    assert labels([(*pair, True)], linkage=linkage, keep="last") == [5] * 6


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_row_that_cannot_come_along_stays_behind(linkage):
    found = labels([(1, 4, True), (2, 5, False)], linkage=linkage)
    assert found[:2] + found[3:5] == [0] * 4
    assert found[2] != found[5]


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_kept_row_goes_for_no_copy_and_leaves_its_group_as_it_was(linkage):
    assert labels([(1, None, "keep")], linkage=linkage) == [0, 1, 0, 3, 3, 3]
    assert labels([(0, None, "keep")], linkage=linkage) == [0, 0, 0, 3, 3, 3]
    assert labels([(4, None, "keep"), (4, 1, True)], linkage=linkage) == [4, 4, 4, 3, 4, 3]
    assert labels([(0, None, "keep"), (3, None, "keep"), (1, 4, True)], linkage=linkage)[::3] == [0, 3]


def test_a_kept_row_has_no_source_and_no_partner():
    keep = [(0, None, "keep")]
    assert dedup(["jam", "oil"], against=["jam", "oil"], decisions=keep).removed.tolist() == [1]
    for one_to_one in (False, True):
        found = match(["jam", "oil"], ["jam", "oil"], metric="cosine", decisions=keep, one_to_one=one_to_one)
        assert (found.unmatched.tolist(), found.questions().left.tolist()) == ([0], [1])
    with pytest.raises(InputError, match="a partner, and none"):
        match(["jam"], ["jam"], metric="cosine", decisions=[*keep, (0, 0, True)])
