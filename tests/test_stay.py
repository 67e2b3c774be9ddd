"""`weighup stay`, from a user's quotes to the reply."""

import csv
import json
import random
from decimal import Decimal
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from stand_ins.services import KEYS, SerpApi

DATES = ("--check-in", "2027-03-04", "--check-out", "2027-03-06")


@pytest.fixture
def run_stay(weighup):
    def run_stay(content, *options):
        if content is not None:
            Path("s").write_text(
                content if isinstance(content, str) else json.dumps(content), encoding="utf-8"
            )
        return weighup(
            "stay", *["s"] * (content is not None), *map(str, options), "--as-of", "2026-12-01T10:00Z"
        )

    return run_stay


class Stays(dict):
    def of(self, field):
        return [row[field] for row in self["ranking"]]

    def said(self, section):
        return {one["code"]: one["message"] for one in self[section]}

    @property
    def reasons(self):
        return {row["hotel"]: row["reason"] for row in self["set_aside"]}


@pytest.fixture
def stay(run_stay):
    def stay(content, *options, status=0):
        done = run_stay(content, *options, "--format", "json")
        assert done.exit_code == status, done.stderr
        for others in (["--explain"], ["--lang", "zh", "--format", "html"]):
            assert run_stay(content, *options, *others).exit_code == status
        return Stays(json.loads(done.stdout))

    return stay


def one_row(**cells):
    return [{"hotel": "Park", "channel": "Expedia", **cells}]


def test_parking_reorders_hotels(stay):
    reply = stay(
        "hotel,total,tax included,parking\nValet,150,yes,valet $55\nPark,152,yes,$20\n", "--nights", 1
    )
    assert (reply.of("hotel"), reply.of("landed_cost")) == (["Park", "Valet"], ["172.00", "205.00"])
    assert "Valet" in reply["but_actually"][0]


@pytest.mark.parametrize(
    ("cells", "total", "is_assumed"),
    [
        ({"total": 340, "tax": 40, "tax_included": "yes"}, "340.00", False),
        ({"total": 340, "tax": 40, "channel": "Booking.com"}, "340.00", False),
        ({"total": 340, "tax": 40}, "340.00", True),
        ({"total": 340}, "340.00", True),
        ({"total": "$340 incl. taxes"}, "340.00", False),
        ({"total": 340, "tax": "included"}, "340.00", False),
        ({"total": 300, "tax": 40, "tax_included": "no"}, "340.00", False),
        ({"total": "$300 + tax", "tax": 40}, "340.00", False),
        ({"subtotal": 300, "tax": "14.75%"}, "344.25", False),
        ({"total": 300, "tax_included": "no"}, None, False),
        ({"nightly": 150}, None, False),
        ({"price": "$150/night", "tax rate": 10}, "330.00", False),
        ({"price": "$300 for 2 nights", "tax_included": "yes"}, "300.00", False),
        ({"nightly": 150, "tax per night": 20}, "340.00", False),
        ({"nightly": 150, "tax": "$20/night"}, "340.00", False),
        ({"nightly": 150, "tax": "$40 total"}, "340.00", False),
        ({"nightly": 150, "tax": 40}, "340.00", True),
        ({"nightly": 150, "total": 300, "tax": 40}, "340.00", False),
        ({"nightly": 150, "total": 340, "tax": 40}, "340.00", False),
        ({"nightly": 150, "total": 300}, None, False),
        ({"nightly": 150, "total": 400, "tax": 40, "resort fee": 30}, "400.00", False),
        ({"nightly": 150, "total": 440, "tax": 40, "resort fee": 30, "parking": 20}, "440.00", False),
    ],
)
def test_tax_is_read_from_the_quote_and_never_added_twice(stay, cells, total, is_assumed):
    row = stay(one_row(**cells), "--nights", 2)["leader"]
    assert (row["landed_cost"], any(one.startswith("tax_") and "assumed" in one for one in row["flags"])) == (
        total,
        is_assumed,
    )


@pytest.mark.parametrize(
    ("cells", "total", "doubt"),
    [
        ({"total": "$390 + $60 tax"}, "450.00", None),
        ({"total": "$390 +$60 taxes and charges"}, "450.00", None),
        ({"total": "$340 (incl. $40 tax)"}, "340.00", None),
        ({"total": "$340 ($170/night)", "tax_included": "yes"}, "340.00", None),
        ({"total": "$340 (€310)", "tax_included": "yes"}, "340.00", None),
        ({"total": "$340, was $400", "tax_included": "yes"}, "340.00", None),
        ({"total": "$340 incl. 10% tax"}, "340.00", None),
        ({"total": "$400 + $50 resort fee total", "tax_included": "yes"}, "450.00", None),
        ({"total": "€300 + €20 city tax", "tax_included": "yes"}, "320.00", "basis_assumed"),
        ({"total": "$300 + fees", "tax_included": "yes"}, None, "fee_unknown"),
        ({"total": "2 x $150", "tax_included": "yes"}, "300.00", None),
        ({"total": "$150 x 2", "tax_included": "yes"}, "300.00", None),
        ({"价格": "共600元", "含税": "是"}, "600.00", None),
        *(({"total": text}, None, "price_unknown") for text in ("from $300", "$300-350", "$500 $380")),
        ({"price": "€50 per person per night", "tax_included": "yes"}, "200.00", None),
        ({"Price per person per night": 50, "tax_included": "yes"}, "200.00", None),
        ({"total": "€200 pp", "tax_included": "yes"}, "400.00", None),
        ({"nightly": 100, "tax": "14.75% + $3.50/night"}, "236.50", None),
        ({"nightly": 100, "tax": "14.75% ($29.50 total)"}, "229.50", None),
        ({"nightly": 100, "tax": "10% service + 7% VAT"}, "234.00", None),
        ({"nightly": 100, "tax": "0.1475"}, "229.50", None),
        ({"nightly": 100, "State tax": "6%", "Occupancy tax": "4%"}, "220.00", None),
        ({"total": 300, "tax": "+$30"}, "330.00", None),
        ({"subtotal": 200, "tax": 30, "resort fee": 40, "total": 310}, "310.00", None),
        ({"nightly": 100, "tax": 30, "resort fee": 40, "total": 270}, "270.00", None),
        ({"nightly": 100, "tax": 30, "resort fee": 40, "total": 230}, "310.00", None),
        ({"nightly": 100, "tax": 30, "discount": 20, "total": 210}, "210.00", None),
        ({"nightly": 100, "tax": 30, "resort fee": 40, "total": 290}, "370.00", "total_misfit"),
        ({"nightly": 100, "total": 100}, None, "total_misfit"),
        ({"total incl. taxes and fees": 340, "due_at_hotel": 340}, "340.00", None),
        ({"total incl tax": 340, "resort fee": 45, "due_at_hotel": 102.04}, "442.04", None),
        ({"total incl tax": 340, "resort fee": 10, "due_at_hotel": 90}, "450.00", "may_repeat"),
        ({"total incl tax": 340, "resort fee": "$45 (included)"}, "340.00", None),
        ({"total incl tax": 340, "resort fee": "$45 tax included"}, "430.00", None),
        ({"total incl tax": 340, "mandatory_fees": 90, "pet fee": 50}, "430.00", "column_assumed"),
        ({"total incl tax": 340, "notes": "plus $40/night resort fee"}, "340.00", "note_unread"),
        ({"total incl tax": 340, "notes": "free parking, no resort fee, 80m²"}, "340.00", None),
        ({"total incl tax": 340, "discount": 500}, "340.00", "field_unread"),
    ],
)
def test_every_figure_finds_its_role_or_keeps_the_rate_from_winning(stay, cells, total, doubt):
    rows = [one_row(**cells, time=f"2026-12-01T09:{minute}Z", refundable="yes")[0] for minute in (10, 20)]
    reply = stay(rows, "--nights", 2, "--adults", 2)
    assert (reply["leader"]["landed_cost"], reply["winner"] is None) == (total, bool(doubt))
    assert doubt in (None, *reply["leader"]["flags"])


@pytest.mark.parametrize("text", ["30,000 points + $50", "25k pts"])
def test_a_price_in_points_is_no_price(stay, text):
    assert stay(one_row(total=text))["ranking"] == []


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (",Park,Harbor\ntotal,300,320\nparking,5,0\ntax included,yes,yes\n", ["--nights", 2]),
        (
            "Hotel,Booking,Expedia,parking\nPark,300,,5\nHarbor,,320,0\n",
            ["--nights", 2, "--map", "Booking=total"],
        ),
        ("Hotel,Booking total,Direct (total),parking\nPark,300,,5\nHarbor,-,320,0\n", ["--nights", 2]),
        (
            "Hotel;Zeitraum;Gesamt;Parken\n"
            "Park;4.-6. März 2027;300 €;5 €/Tag\nHarbor;04.03. - 06.03.;320 €;kostenlos\n",
            [],
        ),
    ],
)
def test_other_layouts(stay, content, options):
    reply = stay(content, *options)
    assert (reply.of("hotel"), reply.of("landed_cost")) == (["Park", "Harbor"], ["310.00", "320.00"])


def test_no_setting_brings_in_a_table_of_taxes(stay, monkeypatch):
    monkeypatch.setenv("WEIGHUP_SHIP_TO", "US-NJ")
    assert stay(one_row(nightly=150), "--nights", 2)["leader"]["tax"] is None
    assert stay(one_row(nightly=150), "--nights", 2, "--tax-included")["leader"]["landed_cost"] == "300.00"


@pytest.mark.parametrize(
    ("header", "text", "extra"),
    [
        ("parking", "$20", 60),
        ("Parking/night", "20", 60),
        ("Parking (per stay)", "20", 20),
        ("parking_total", "20", 20),
        ("parking", "$45 per stay", 45),
        ("parking", "Valet $55; self-park $20 per day", 60),
        ("parking", "$55 valet or free street parking", 0),
        ("parking", "Free", 0),
        ("parking", "included", 0),
        ("parking", "0", 0),
        ("停车费", "20/晚", 60),
        *(
            ("parking", text, None)
            for text in ("", "n/a", "?", "yes", "paid", "none", "no", "valet only", "$3/hour")
        ),
        *(("parking", text, None) for text in ("$20-40", "free for members", "not free", "not included")),
        *(
            ("parking", text, 90)
            for text in ("$30/night, tax included", "$30/night, in/out included", "$30, free wifi")
        ),
        *(
            ("parking", text, 90)
            for text in ("free shuttle; parking $30", "$30, EV charging $5", "$30 per 24 hours")
        ),
        *(("city tax", text, 15) for text in ("2,50 p.P./Nacht", "2,50 pro Person und Nacht", "2.50 pp/pn")),
        *(("resort fee", text, None) for text in ("???", "not listed", "not included")),
        ("resort fee", "n/a", 0),
        ("resort fee", "$30", 90),
        ("Resort Fee (per night)", "$30 + tax", 99),
        ("resort_fee_total", "90", 90),
        ("destination fee", "none", 0),
        ("resort fee", "included", 0),
        ("resort fee", "", 0),
        *(("resort fee", text, None) for text in ("yes", "?", "varies", "ask")),
        ("city tax", "2.50 per person per night", 15),
        ("tourist tax pppn", "2.50", 15),
        ("city tax", "5%", 15),
        ("cleaning fee", "40", 40),
        ("due at property", "$75", 75),
        ("discount", "-$25", -25),
        ("discount", "10%", -33),
        ("discount", "$20 off $100; $50 off $200; $90 off $900", -50),
        ("coupon", "$25 off", 0),
        ("deposit", "$200", 0),
    ],
)
def test_what_comes_on_top_of_three_nights(stay, header, text, extra):
    cells = {"total": 330, "tax": 30, "tax_included": "yes", header: text}
    total = stay(one_row(**cells), "--nights", 3, "--adults", 2)["leader"]["landed_cost"]
    assert (total and Decimal(total) - 330) == extra


def test_what_is_due_at_the_hotel_is_not_the_resort_fee_over_again(stay):
    cells = {"total": 300, "tax_included": "yes", "resort fee": 25}
    totals = [stay(one_row(**cells, due_at_hotel=due), "--nights", 2).of("landed_cost") for due in (50, 8)]
    assert totals == [["350.00"], ["358.00"]]


def test_nightly_rates_and_resort_fees_are_by_the_room_and_parking_is_not(stay):
    cells = {"nightly": 100, "tax_included": "yes", "resort fee": 10, "parking": 5}
    assert stay(one_row(**cells), "--nights", 2, "--rooms", 2).of("landed_cost") == ["450.00"]


def test_unknown_parking_is_not_free_and_without_a_car_none_counts(stay):
    content = "hotel,total,tax included,parking\nDear,300,yes,10\nCheap,280,yes,\n"
    reply = stay(content, "--nights", 2)
    assert (reply.of("hotel"), reply.of("landed_cost")) == (["Dear", "Cheap"], ["320.00", None])
    assert "under $40" in reply.said("next_steps")["give_parking"]
    assert stay(content, "--nights", 2, "--no-car").of("landed_cost") == ["280.00", "300.00"]
    assert stay(content, "--nights", 2, "--parking", "cheap=15").of("landed_cost") == ["310.00", "320.00"]


def test_with_no_word_of_parking_no_car_is_assumed(stay):
    content = "Park,Booking,$344.50\nHarbor,Direct,$340\n"
    assert "no_car_assumed" in stay(content).said("warnings")
    assert (stay(content).of("landed_cost"), stay(content, "--car").of("landed_cost")) == (
        ["340.00", "344.50"],
        [None, None],
    )


def test_a_hotels_fee_holds_for_each_of_its_channels(stay):
    content = "hotel,channel,total,tax included,resort fee\n"
    content += "The Strip Hotel,Direct,250,yes,50\nStrip,Agoda,240,yes,\n"
    reply = stay(content, "--nights", 2)
    assert (reply.of("landed_cost"), "fee_from_elsewhere" in reply["leader"]["flags"]) == (
        ["340.00", "350.00"],
        True,
    )


@pytest.mark.parametrize(
    ("cells", "policy", "deadline"),
    [
        *(
            ({"cancellation": text}, "none", None)
            for text in ("Non-refundable", "NRF", "不可取消", "no free cancellation")
        ),
        *(
            ({"cancellation": text}, "none", None)
            for text in ("Free cancellation not available", "keine kostenlose Stornierung")
        ),
        *(
            ({"cancellation": text}, "none", None)
            for text in ("不可免费取消", "Free within 24 hours of booking", "30分钟内免费取消")
        ),
        ({"cancellation": "50% refund until 2 March"}, "partial", "2027-03-02"),
        ({"cancellation": "Refundable for $30 extra"}, None, None),
        ({"cancellation": "Free cancellation, no prepayment"}, "free", None),
        ({"cancellation": "48 hours before"}, "free", "2027-03-02"),
        ({"cancellation": "入住前1天18:00前免费取消"}, "free", "2027-03-03T18:00"),
        ({"cancellation": "Kostenlos bis 2. März 2027, 18 Uhr"}, "free", "2027-03-02T18:00"),
        ({"refundable": "no"}, "none", None),
        ({"non-refundable": "yes"}, "none", None),
        ({"cancellation fee": "$300"}, "none", None),
        ({"cancellation fee": "$150"}, "partial", None),
        ({"cancellation fee": "0"}, "free", None),
        ({"cancellation": "Partially refundable"}, "partial", None),
        ({"refundable": "yes"}, "free", None),
        ({"refundable": "yes", "cancel by": "2027-03-02"}, "free", "2027-03-02"),
        ({"cancellation deadline": "2027-03-02T18:00"}, "free", "2027-03-02T18:00"),
        ({"cancel by": "2027-03-02 00:00:00", "cancellation fee": 300}, "free", "2027-03-02"),
        ({"cancellation": "Free cancellation until 23:59 on 2 Mar"}, "free", "2027-03-02T23:59"),
        ({"cancellation": "Free cancellation before March 2, 2027"}, "free", "2027-03-01T23:59"),
        ({"cancellation": "free until Mar 2, 6pm, then non-refundable"}, "free", "2027-03-02T18:00"),
        ({"cancellation": "Non-refundable after Mar 2"}, "free", "2027-03-02"),
        ({"cancellation": "Free cancellation 48 hours before check-in"}, "free", "2027-03-02"),
        ({"cancellation": "3月2日18:00前可免费取消"}, "free", "2027-03-02T18:00"),
        ({"cancellation": "Free until 2026-11-30"}, "none", "2026-11-30"),
        ({"variant_key": "park|king|||non-refundable"}, "none", None),
        ({"cancellation": "see terms"}, None, None),
    ],
)
def test_cancellation_is_read_with_its_deadline(stay, cells, policy, deadline):
    row = stay(one_row(total=300, **cells), *DATES)["leader"]
    assert (row["cancellation"], row["cancel_by"]) == (policy, deadline)


def read_twice(*rates):
    rows = [f"{rate},yes,2026-12-01T{time}Z\n" for rate in rates for time in ("09:00", "09:30")]
    return "hotel,channel,total,refundable,tax included,time\n" + "".join(rows)


def test_a_non_refundable_rate_is_its_own_row_and_wins_only_for_firm_dates(stay):
    content = read_twice("Park,Booking,300,no", "Park,Booking,310,yes")
    reply = stay(content)
    assert (reply.of("refundable"), reply["winner"], reply["cheapest_refundable"]["rank"]) == (
        [False, True],
        None,
        2,
    )
    assert "$10 more" in reply.said("next_steps")["firm_dates"]
    assert stay(content, "--firm-dates")["winner"]["landed_cost"] == "300.00"
    assert stay(content, "--refundable-only")["winner"]["landed_cost"] == "310.00"


def test_reads_that_are_over_5_percent_apart_confirm_nothing(stay):
    reply = stay(read_twice("Park,Booking,300,yes").replace("300", "330", 1))
    assert (reply.of("landed_cost"), reply["winner"], len(reply["disagreements"])) == (["300.00"], None, 1)


def unit(reader, **price):
    price = {
        "total": 300,
        "tax_included": True,
        "currency": "USD",
        "refundable": True,
        "evidence_grade": "E1",
    } | price
    about = {"hotel": "Park", "retailer": "Booking", "reader": reader, "snapshot_ts": "2026-12-01T09:00Z"}
    return about | {
        "source_url": "https://secure.booking.com/book.html?hotel_id=7&aid=1&sid=2&email=a%40b.c",
        "prices": [price],
    }


def test_an_agent_needs_a_grade_and_two_readers(stay):
    assert [bool(stay([unit("one"), unit(other)])["winner"]) for other in ("one", "two")] == [False, True]
    assert stay([unit("one", evidence_grade=None)]).reasons == {"Park": "lead_only"}


def test_reads_that_disagree_on_parking_confirm_nothing(stay):
    reply = stay([unit("one", parking=0), unit("two", parking=50)], "--nights", 2)
    assert (reply["winner"], len(reply["disagreements"])) == (None, 1)


def test_a_fee_goes_only_to_the_hotel_that_it_is_for(stay):
    Path("vegas.csv").write_text("hotel,resort fee\nPark MGM,40\nMGM Grand,50\n")
    content = "hotel,total incl tax\nPark Hotel,100\nMGM Grand Detroit,101\nMGM Grand Resort Vegas,102\n"
    assert stay(content, "vegas.csv", "--nights", 1).of("landed_cost") == ["152.00", None, None]


def test_the_confirm_page_is_handed_over_without_session_or_personal_data(stay):
    assert stay([unit("one")])["confirm_url"] == "https://secure.booking.com/book.html?hotel_id=7"


def test_each_loser_has_its_reason(stay):
    content = """hotel,channel,total,check in,check out,adults,availability
A,Booking,300,2027-03-04,2027-03-06,2,
Google,Google Hotels,100,,,,
Opaque,Priceline Express Deal,100,,,,
Later,Booking,100,2027-03-05,2027-03-07,,
Short,Booking,100,2027-03-04,2027-03-05,,
Single,Booking,100,,,1,
Full,Booking,100,,,,sold out
Paris,Booking,€100,,,,
"""
    assert stay(content, *DATES, "--adults", 2).reasons == {
        **dict.fromkeys(("Later", "Short"), "other_dates"),
        "Google": "lead_only",
        "Opaque": "seller_trust",
        "Single": "other_party",
        "Full": "sold_out",
        "Paris": "conversion_unverified",
    }
    allowing = stay(content, *DATES, "--adults", 2, "--allow", "L4,L5", "--rate", "EUR=1.1")
    assert allowing.of("landed_cost") == ["100.00", "110.00", "300.00"]


def test_typed_rows(stay):
    rows = [
        "hotel=Park, Lane,total=$1,344.50,cancellation=Free until Mar 2, 2027,parking=20",
        "hotel=Harbor Inn,nightly=700,tax_included=yes,parking=free",
    ]
    assert stay(None, *(word for one in rows for word in ("--quote", one)), "--nights", 2).of(
        "landed_cost"
    ) == ["1384.50", "1400.00"]


def test_the_order_of_rows_changes_nothing(stay, root):
    header, *rows = (root / "examples/stay.csv").read_text().splitlines()
    first = stay("\n".join([header, *rows]), "--nights", 2)["ranking"]
    random.Random(0).shuffle(rows)
    assert stay("\n".join([header, *rows]), "--nights", 2)["ranking"] == first


def test_a_place_gives_a_dated_link_for_each_channel(stay):
    reply = stay(None, "cheapest hotel near São Paulo & Co/Sé", *DATES, "--adults", 3)
    links = {one["retailer"]: one["search_url"] for one in reply["coverage_gaps"]}
    assert all("2027" in link and " " not in link for link in links.values()) and len(links) > 5
    assert {one["channel"]: one["seller_tier"] for one in reply["coverage_gaps"]}["Booking.com"] == "L2"
    query = parse_qs(urlsplit(links["Booking.com"]).query)
    assert [query[key] for key in ("ss", "checkin", "checkout", "group_adults")] == [
        ["São Paulo & Co/Sé"],
        ["2027-03-04"],
        ["2027-03-06"],
        ["3"],
    ]


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        (("Dec 30", "--check-out", "Jan 2"), ("2026-12-30", "2027-01-02")),
        (("friday", "--check-out", "tuesday"), ("2026-12-04", "2026-12-08")),
        (("4.3.2027", "--nights", "2"), ("2027-03-04", "2027-03-06")),
        (("11/03/2027", "--check-out", "13/03/2027"), ("2027-03-11", "2027-03-13")),
        (("3月4日", "--check-out", "3月6日"), ("2027-03-04", "2027-03-06")),
    ],
)
def test_dates_as_people_type_them(stay, typed, days):
    intent = stay(None, "Lyon", "--check-in", *typed)["intent"]
    assert (intent["check_in"], intent["check_out"]) == days


@pytest.mark.parametrize(
    "place", ["hotel near Lyon train station", "Union Station Denver", "Museum of Flight", "Carson"]
)
def test_a_place_that_only_sounds_like_transport_is_a_place(stay, place):
    assert stay(None, place, *DATES)["coverage_gaps"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, ["flights to Paris", *DATES], "does not price flights"),
        (None, ["flight NYC LAX", *DATES], "does not price flights"),
        (None, ["rental car in Denver", *DATES], "rental cars"),
        (None, ["JFK to LAX", *DATES], "does not price flights"),
        (None, ["train to Boston", *DATES], "trains"),
        (None, ["北京到上海的高铁", *DATES], "trains"),
        ("airline,flight,price\nUA,12,300\n", [], "does not price flights"),
        (None, ["Lyon"], "For which nights"),
        (None, ["Lyon", "--check-in", "2026-01-01", "--nights", 2], "in the past"),
        (None, ["Lyon", "--check-in", "2027-03-04", "--check-out", "2027-03-04"], "from 1 to"),
        (None, ["Lyon", *DATES, "--nights", 3], "is 2 nights"),
        (None, ["Lyon", "--check-in", "soon"], "--check-in: cannot read"),
        (None, ["https://www.booking.com/hotel/x.html"], "does not open booking sites"),
        ("hotel,price\nA,100\n", ["--nights", 2], "for one night or for all 2"),
        ("hotel,total,parking\nA,100,5\n", [], "How many nights"),
        ("hotel,total,nights\nA,100,1\nB,150,2\n", [], "cannot be ranked together"),
        ("hotel,total,check in\nA,100,whenever\n", [], "line 2: cannot read 'whenever'"),
        ("hotel,total,tax included\nA,100,maybe\n", [], "line 2: cannot read 'maybe'"),
        ("hotel,stars\nA,4\n", [], "no total column"),
        ("hotel,resort fee\nA,4\n", [], "sheet of fees"),
        ("hotel,total\nPark,4\n", ["--parking", "Lark=3"], "Did you mean 'Park'"),
    ],
)
def test_bad_input_names_its_cause(run_stay, content, options, cause):
    done = run_stay(content, *options)
    assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr


def test_the_real_resort_fees_are_counted_with_their_tax(stay, corpus):
    path = corpus / "hotels/las-vegas-resort-fees.csv"
    fees = {
        f"{name} Las Vegas": Decimal(row["resort_fee_with_tax_usd"])
        for row in csv.DictReader(path.read_text().splitlines())
        for name in row["hotel"].split(" / ")
    }
    content = "hotel,nightly,tax included\n" + "".join(f"{name},100,yes\n" for name in [*fees, "Unlisted"])
    reply = stay(content, path, "--nights", 3, "--top", 0)
    totals = dict(zip(reply.of("hotel"), reply.of("landed_cost"), strict=True))
    assert totals == {name: f"{300 + 3 * fee:.2f}" for name, fee in fees.items()} | {"Unlisted": None}


def test_the_real_booking_prices_are_ranked_for_one_city_and_night(stay, corpus):
    path = corpus / "hotels/booking-barcelona-marseille.csv"
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    own = {
        (row["Hotel_Name"], int(row["Price"][2:].replace(",", "")))
        for row in rows
        if (row["City"], row["Start_Date"]) == ("Barcelona", "2024-03-08")
    }
    options = (path, "Barcelona", "--check-in", "2024-03-08", "--top", 0)
    assert {*stay(None, *options).of("landed_cost")} == {None}
    assert stay(None, *options, "--tax-included").of("landed_cost") == [
        f"{price}.00" for price in sorted(price for _, price in own)
    ]


class TestSummaries:
    STAY = "Your booking details\nCheck-in\nThu 4 Mar 2027\nCheck-out\nSat 6 Mar 2027\nYour price summary\n"

    def test_the_figures_must_be_confirmed(self, stay, root):
        path = root / "examples/your-details.txt"
        reply = stay(None, path, status=3)
        assert (reply["needs_confirmation"], reply["summaries"][0]["fields"]["due_at_hotel"]) == (
            True,
            "US$50.00",
        )
        row = stay(None, path, "--yes")["leader"]
        told = [
            row[name]
            for name in ("hotel", "landed_cost", "tax_in_price", "cancel_by", "check_out", "seller_tier")
        ]
        assert told == ["Harbor View Hotel", "390.00", "28.07", "2031-03-02T18:00", "2031-03-06", "L2"]
        assert stay(None, path, "--yes", "--set", "total=$1,000", "--set", "parking=10").of(
            "landed_cost"
        ) == ["1070.00"]

    @pytest.mark.parametrize(
        ("prices", "total", "tax"),
        [
            ("Total\n$340\nIncludes taxes and fees\nExcluded charges\nResort fee\n$80", "420.00", None),
            ("Total\n$400\n$340\nIncludes taxes and fees", "340.00", None),
            (
                "Total $340\nIncludes taxes\nNot included: $35 resort fee/night, $3.50 city tax per night",
                "417.00",
                None,
            ),
            (
                "Total $340\nIncludes taxes\nYour payment schedule\nPay now $340\nAt the property $90",
                "430.00",
                None,
            ),
            (
                "Total $340\nIncludes taxes\nEnter your details\nI need parking. My budget is $5",
                "340.00",
                None,
            ),
            ("Total $340\nIncludes taxes\nEnter your details\nPrivate parking: $20 per day", "380.00", None),
            ("Total\n€ 1,250\nIncludes taxes and charges", "1250.00", None),
            (
                "Total € 387\nPrice information\nIncludes € 35.18 in taxes and charges\n10 % VAT\t€ 35.18",
                "387.00",
                "35.18",
            ),
            (
                "Price\n(your currency)\nUS$300\n+US$43 taxes and charges\nProperty's currency\n€ 280",
                "343.00",
                None,
            ),
            (
                "Price US$300\n+US$43 taxes and charges\nExcludes US$43 in taxes and charges\nTax US$43",
                "343.00",
                None,
            ),
            (
                "Price\n$300\nAdditional charges\n14 % Tax\n$42\nResort fee\n$60\nTotal\n$402",
                "402.00",
                "102.00",
            ),
            ("Total\n£200\nIncludes £20 in taxes and charges\nExcluding\nCity tax\n£8", "208.00", "20.00"),
            (
                "Total £200\nIncludes taxes and charges\nDamage deposit (Fully refundable)\n£150",
                "200.00",
                None,
            ),
            (
                "Total £350\nIncludes £170 in taxes and charges\nVAT £20\nDamage deposit £150",
                "200.00",
                "20.00",
            ),
            (
                "Original price $400\nBooking.com pays\n- $20\n$400\nTotal\n$380\nIncludes taxes and fees",
                "380.00",
                None,
            ),
            (
                "Total $300\nIncludes taxes\nYour payment schedule\nAt the property you'll pay\n$300",
                "300.00",
                None,
            ),
            ("Total\nJPY 32,000\nIncludes taxes and charges\nIn property currency: ¥32,000", "32000", None),
        ],
    )
    def test_the_total_the_tax_and_what_is_due_at_the_hotel(self, stay, prices, total, tax):
        row = stay(self.STAY + prices, "--yes")["leader"]
        assert (row["landed_cost"], row["tax_in_price"], "tax_assumed" in row["flags"]) == (total, tax, False)

    @pytest.mark.parametrize(("charge", "policy"), [("$300", "none"), ("$0", "free"), ("$150", "partial")])
    def test_a_charge_for_cancelling_that_is_the_total_means_no_refund(self, stay, charge, policy):
        text = f"{self.STAY}Total $300\nHow much will it cost to cancel?\nIf you cancel, you'll pay\n{charge}"
        assert stay(text, "--yes").of("cancellation") == [policy]

    def test_a_correction_is_in_the_pages_currency(self, stay):
        row = stay(self.STAY + "Total € 387", "--yes", "--set", "total=412.80")["leader"]
        assert (row["landed_cost"], row["currency"]) == ("412.80", "EUR")

    def test_a_saved_page_gives_its_address_and_nothing_that_the_guest_typed(self, run_stay, root):
        lines = (
            (root / "examples/your-details.txt")
            .read_text()
            .replace("US$380", "<del>US$380</del>")
            .splitlines()
        )
        page = f"""<!doctype html>
        <!-- saved from url=(0060)https://secure.booking.com/book.html?hotel_id=7&sid=SECRET -->
        <body><header>Signed in as SECRET</header><div hidden>Total US$1</div>
        {"".join(f"<div>{one}</div>" for one in lines)}
        <h2>Enter your details</h2><input name=firstname value=SECRET><p>SECRET@mail.example</p></body>"""
        done = run_stay(page, "--yes", "--format", "json")
        reply = json.loads(done.stdout)
        assert (reply["leader"]["landed_cost"], reply["confirm_url"]) == (
            "390.00",
            "https://secure.booking.com/book.html?hotel_id=7",
        )
        assert "SECRET" not in done.stdout

    @pytest.mark.parametrize(
        ("text", "cause"),
        [
            ("<html><h1>Mug</h1>$5</html>", "is not Booking's"),
            (STAY, "No total"),
            ("Ihre Buchungsdaten\nAnreise\nDo., 4. März", "in English"),
        ],
    )
    def test_another_page_is_refused(self, run_stay, text, cause):
        done = run_stay(text)
        assert (done.exit_code, cause in done.stderr) == (2, True)


class TestLeads:
    WORDS = ("stay", "Lyon", *DATES, "--as-of", "2026-12-01T10:00Z")

    @staticmethod
    def rate(total):
        return {"total_rate": {"lowest": f"${total}", "extracted_lowest": total}}

    def test_a_lead_never_wins(self, market):
        hotels = [
            {"name": "Cheap", **self.rate(100), "prices": [{"source": "Agoda"}]},
            {"name": "Unpriced"},
            7,
        ]
        market.open(SerpApi, "serp").hotels = {"properties": hotels}
        reply = Stays(market.json(*self.WORDS, "--quote", "hotel=Park,total=300", "--allow", "L5"))
        assert (reply.of("hotel"), reply.reasons) == (["Park"], {"Cheap": "lead_only"})
        assert "$100" in reply.said("next_steps")["read_lead"]
        assert (market.log[0]["domain"], "100" in json.dumps(market.log[0]["detail"])) == (
            "hotel-travel",
            False,
        )

    def test_one_hotel_has_a_lead_for_each_channel(self, market):
        prices = [
            {"source": name, **self.rate(total)} for name, total in (("Booking.com", 210), ("Park", 200))
        ]
        market.open(SerpApi, "serp").hotels = {"name": "Park", "prices": prices}
        reply = market.json(*self.WORDS)
        assert (reply["leader"], [one["channel"] for one in reply["set_aside"]]) == (
            None,
            ["Park", "Booking.com"],
        )
        assert "A lead never wins" in market.run(*self.WORDS).stdout

    def test_only_parameters_that_serpapi_documents_are_sent(self, market, recorded):
        serp, known = (
            market.open(SerpApi, "serp"),
            json.loads((recorded / "serpapi/params-google_hotels.json").read_text()),
        )
        assert market.json(*self.WORDS).codes("warnings") == ["no_leads"]
        assert serp.requests[0].query.keys() <= {*known["params"], *known["common_params"]}
        assert serp.requests[0].query["check_out_date"] == "2027-03-06"

    def test_a_failure_costs_only_the_leads_and_shows_no_key(self, market, monkeypatch):
        market.open(SerpApi, "serp")
        monkeypatch.setenv("SERPAPI_API_KEY", key := KEYS["serpapi"] + "-wrong")
        reply = market.json(*self.WORDS)
        assert (reply.codes("warnings"), key in json.dumps(reply)) == (["source_failed"], False)
        assert reply["coverage_gaps"][0]["search_url"]


def test_a_skipped_row_names_its_own_file(run_stay):
    rows = "hotel,channel,total\nPark,Agoda,$300\nInn,Agoda,$310\nLodge,Agoda,$320\n"
    Path("more.csv").write_text(rows + "Prices as of Monday\n")
    warnings = json.loads(run_stay(rows, "more.csv", "--nights", 2, "--format", "json").stdout)["warnings"]
    assert [(one["file"], one["line"]) for one in warnings if "line" in one] == [("more.csv", 5)]
