"""With no options, the judge keeps rows that only look alike, and finds those that are written another way."""

import gzip
import json
import random
from pathlib import Path

import pandas as pd
import pytest
from sklearn import datasets

from textsim import dedup, match

REPORTED = Path(__file__).with_name("reported")
"""Model-written and model-labelled, after faults that users reported in other tools."""
CASES = [json.loads(line) for line in (REPORTED / "cases.jsonl").read_text("utf-8").splitlines()]
BACKGROUNDS = json.loads(gzip.decompress((REPORTED / "backgrounds.json.gz").read_bytes()))
"""Each has 200 unrelated rows, and then duplicates of the first 8."""


def table(text):
    header, *rows = (line.split(",") for line in text.split(" / "))
    return [dict(zip(header, row, strict=True)) for row in rows]


def groups(result):
    return [sorted(map(int, group)) for group in result.groups]


def reported(job):
    return [pytest.param(case, id=case["kind"]) for case in CASES if case["job"] == job]


@pytest.mark.parametrize("case", reported("dedup"))
def test_reported_tables(case):
    # Three rows cannot show that two swapped cells are names, and not the ends of a route.
    expected = [] if case["kind"] == "swapped first and last name" else case["expect"]
    assert groups(dedup(case["input"], metric=case.get("metric"))) == expected


@pytest.mark.parametrize("case", [each for each in reported("dedup") if "background" in each.values[0]])
def test_reported_tables_among_other_rows(case):
    rows = case["input"]
    others = [{name: row.get(name, "") for name in rows[0]} for row in BACKGROUNDS[case["background"]]]
    assert [group for group in groups(dedup(rows + others)) if group[0] < len(rows)] == case["expect"]


@pytest.mark.parametrize("case", reported("match"))
def test_reported_matches(case):
    assert [list(pair[:2]) for pair in match(case["input"], case["others"])] == case["expect"]


ORDERS = table(
    "id,customer,street,date,amount / 1001,Acme Ltd,12 Quay Street,2025-01-05,120.00"
    " / 1002,Acme Ltd,12 Quay Street,2025-03-19,87.50"
)


@pytest.mark.parametrize("columns", [None, ["customer", "street", "date", "amount"]])
def test_two_orders_stay_and_the_column_that_parts_them_is_named(columns):
    result = dedup(ORDERS, columns=columns)
    assert not len(result)
    assert result.judge.columns == ["customer", "street", "date", "amount"]
    (alike,) = result.look_alikes
    assert (alike.row, alike.other, alike.reason) == (1, 0, "date differs: 2025-03-19 and 2025-01-05")
    deciding = [part.column for part in result.explain(1, 0).columns if part.note.endswith("keeps them apart")]
    assert deciding == ["date"]


@pytest.mark.parametrize(
    "text",
    [
        "sensor,time,value / A1,2025-01-05 10:00,20.1 / A1,2025-01-05 10:05,20.1 / A1,2025-01-05 10:10,20.2",
        "name,size,price / Oxford shirt,S,30 / Oxford shirt,M,30 / Oxford shirt,L,30",
        "first,last,born,street,phone / Mary,Okafor,1961-09-17,13 Woodgate Street,555-0142"
        " / James,Okafor,1994-02-26,13 Woodgate Street,555-0142",
        "이름,생년월일,주소,전화 / 김민준,2011-03-09,서울 마포구 월드컵로 12,02-555-0142"
        " / 김민서,2013-07-21,서울 마포구 월드컵로 12,02-555-0142",
        "name,phone,country / ,,NO / Ann Lee,555,NO / Bob,777,NO",
        "title,journal,year,volume,issue,pages / Tick bites among foresters,Rural Health,2016,9,2,33-39"
        " / Asthma in farm children,Rural Health,2016,9,2,40-47",
    ],
    ids=["readings", "sizes", "household", "Korean sisters", "a nearly blank row", "one journal issue"],
)
@pytest.mark.parametrize("keep", ["first", "last"])
def test_look_alikes_stay(text, keep):
    assert not len(dedup(table(text), keep=keep))


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_diabetes, datasets.load_linnerud])
def test_measurements_stay(load):
    frame = load(as_frame=True).frame
    assert not len(dedup(frame))
    assert dedup(pd.concat([frame, frame[:3]], ignore_index=True)).duplicate_of.tolist() == [0, 1, 2]


def test_a_catalogue_keeps_every_size_and_colour():
    shirts = [
        {"name": f"{style} shirt", "colour": colour, "size": size, "price": f"{20 + 3 * at}.00"}
        for at, style in enumerate(["Oxford", "Flannel", "Linen", "Denim", "Poplin", "Twill", "Polo", "Camp"])
        for colour in ("navy", "white", "olive", "red")
        for size in ("XS", "S", "M", "L", "XL")
    ]
    assert not len(dedup(shirts))


def test_households_stay_while_members_who_were_entered_again_go():
    people, chance = BACKGROUNDS["people"][:200], random.Random(0)
    firsts = sorted({person["first"] for person in people})
    rows = [
        {"first": first, "born": chance.choice(people)["dob"]}
        | {name: head[name] for name in ("last", "street", "phone")}
        for head in people[:70]
        for first in chance.sample(firsts, 3)
    ]
    again = [row | {"street": row["street"].replace("e", "", 1), "phone": ""} for row in rows[::7]]
    assert dedup(rows + again).labels.tolist() == [*range(210), *range(0, 210, 7)]


def test_copies_that_are_equal_in_all_but_one_of_500_columns():
    chance = random.Random(0)
    rows = [{f"answer {at}": chance.choice(["yes", "no", "maybe", "often"]) for at in range(500)} for _ in range(60)]
    again = [row | {f"answer {at}": ""} for at, row in enumerate(rows[:10])]
    assert dedup(rows + again).duplicate_of.tolist() == list(range(10))


def test_a_shared_trade_is_no_match():
    assert not len(match(["Harbour Insurance Company"], ["Zenith Insurance Company"]))


def test_films_match_by_title_though_their_people_differ():
    people, chance = [row["name"] for row in BACKGROUNDS["people"]], random.Random(0)
    titles = sorted({row["title"] for row in BACKGROUNDS["track"][:200]})[:150]
    ours = [{"title": each, "starring": chance.choice(people), "writer": chance.choice(people)} for each in titles]
    theirs = [
        {
            "title (year)": f"{film['title']} ({chance.randint(1970, 2020)})",
            "actor": film["starring"] if at % 5 == 0 else chance.choice(people),
            "director": chance.choice(people),
        }
        for at, film in enumerate(ours)
    ]
    found = match(ours, theirs)
    assert (found.left == found.right).all()
    assert len(found) >= 135


def test_namesakes_stay_apart():
    people = BACKGROUNDS["people"]
    rows = [{name: person[name] for name in ("name", "dob", "street", "city")} for person in people]
    rows[20:40] = [row | {"name": "Maria Garcia"} for row in rows[20:40]]
    assert groups(dedup(rows)) == [[row, 200 + row] for row in range(8)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["(주)한빛전자", "주식회사 한빛전자", "주식회사 한빛물산"], [[0, 1]]),
        (["OAO Severny", "Open Joint Stock Company Severny", "OAO Yuzhny"], [[0, 1]]),
        (["Sedona (Ariz)", "Sedona, Arizona", "Tucson, Arizona"], [[0, 1]]),
        (table("name,lon,lat / Madrid (Spain),-3.70256,40.4165 / madrid,-3.6833,40.4 / Lyon,4.8467,45.7485"), [[0, 1]]),
        (
            ["Аркадий Волков", "Arkadii Volkov", "박지민", "Park Ji-min", "遠方的燈", "远方的灯"],
            [[0, 1], [2, 3], [4, 5]],
        ),
        (["Seagate Cheetah 73-GB SCSI disk", "Seagate Cheetah 300-GB SCSI disk"], []),
        (["Organic Whole Milk", "Non-Organic Whole Milk"], []),
        (["Direxion Daily Gold Miners Bull 2X Shares", "Direxion Daily Gold Miners Bear 2X Shares"], []),
        (
            [
                "Canon PowerShot SX740HS 20.3MP digital camera with 40x zoom, free shipping",
                "Canon SX740HS compact travel camera | Camera Barn",
                "Canon PowerShot SX620HS 20.2MP digital camera with 25x zoom, free shipping",
                "Nikon Coolpix B500 bridge camera | Camera Barn",
            ],
            [[0, 1]],
        ),
    ],
)
def test_values_are_compared_as_people_do(rows, expected):
    assert groups(dedup(rows, metric="auto")) == expected
