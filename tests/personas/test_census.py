import csv
import io
import json
import re
import zipfile
from collections import Counter
from random import Random
from statistics import median

import pytest

from apps.personas.balance import balanced_panel
from apps.personas.census.acs import LAYOUTS
from apps.personas.composition import Composition
from apps.personas.provenance import shares_of
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from tests.needs import real_data
from tests.personas.files import as_csv, as_xlsx, imported

TENURE = ["Total:", "Owner occupied", "Renter occupied"]


def download(name):
    return NamedBytes(name, real_data(f"census/downloads/{name}").read_bytes())


def rows_in(file):
    if file.name.endswith(".json"):
        header, *rows = json.loads(file.data)
    else:
        header, _, *rows = csv.reader(io.StringIO(file.data.decode("utf-8-sig")))
    return [dict(zip(header, row, strict=True)) for row in rows]


def margin(found, trait):
    return next(each for each in found.provenance.margins if each.trait == trait)


def api(*rows):
    return json.dumps(rows).encode()


@pytest.mark.parametrize(
    "name", ["ACSDT5Y2020.B19013-Data.csv", "api-reply-metro.json", "api-reply-with-sentinels.json"]
)
def test_every_median_is_the_files_own_and_no_sentinel_becomes_a_number(name):
    marks = {"250,000+": "$250,000 or more", "250001": "$250,000 or more"}
    marks |= {"2,500-": "$2,500 or less", "2499": "$2,500 or less"}
    expected = {
        row["NAME"].replace(";", ","): marks.get(cell) or f"${int(cell):,}"
        for row in rows_in(download(name))
        if (cell := row["B19013_001E"]) not in ("-", "-666666666")
    }
    found = imported(download(name))
    assert {each.attributes["place"]: each.attributes["median income"] for each in found.members} == expected
    assert all(each.attributes["median income"] in each.description for each in found.members)


def test_the_table_as_the_site_shows_it_gives_its_place_year_and_figure():
    found = imported(download("ACSDT5Y2020.B19013-2026-05-17T040450.csv"))
    source = margin(found, "median income")
    assert found.members[0].attributes["median income"] == "$54,441"
    assert (source.table, source.geography, source.year) == (
        "ACS B19013",
        "Richland County, South Carolina",
        "2016–2020",
    )


@pytest.mark.parametrize(
    ("name", "trait", "value", "lines"),
    [
        ("ACSDT5Y2020.B25003-Data.csv", "housing", "rented", ["B25003_003E"]),
        ("api-reply-metro.json", "housing", "rented", ["B25003_003E"]),
        ("ACSDT5Y2020.B15003-Data.csv", "education", "high school", ["B15003_017E", "B15003_018E"]),
        ("ACSDT5Y2020.B15003-Data.csv", "education", "no diploma", [f"B15003_{n:03}E" for n in range(2, 17)]),
    ],
)
def test_shares_are_the_files_own_and_the_personas_match_them(name, trait, value, lines):
    rows, found = rows_in(download(name)), imported(download(name))
    share = sum(int(row[line]) for row in rows for line in lines) / sum(
        int(r[f"{lines[0][:6]}_001E"]) for r in rows
    )
    assert margin(found, trait).shares[value] == pytest.approx(share, abs=1e-6)
    assert Composition(found.members, found.provenance).largest_miss < 0.1


@pytest.mark.slow
def test_tables_are_joined_by_place_and_poorer_places_rent_more():
    files = [download(f"ACSDT5Y2020.{table}-Data.csv") for table in ("B19013", "B25003", "B15003")]
    found = imported(*files, size=1500)
    renting = {
        band: shares_of(
            [(m.attributes, m.weight) for m in found.members if m.attributes.get("area income") == band],
            "housing",
        )
        for band in ("under $35,000", "$150,000 or more")
    }
    assert renting["under $35,000"]["rented"] > 0.6 > 0.35 > renting["$150,000 or more"]["rented"]
    few = imported(*files, only=["census tract 101", "17031010201"])
    assert {re.search(r"Tract (\S+),", each.description)[1] for each in few.members} == {"101", "102.01"}


@pytest.mark.parametrize("table", ["B08301", "C24010", "B15003", "B19001", "B25003"])
def test_each_value_has_the_lines_that_the_bureaus_own_tree_gives_it(table):
    with real_data("census/acs-variable-codes.csv").open(encoding="utf-8", newline="") as file:
        lines = [row for row in csv.DictReader(file) if row["table_id"] == table]
    counts = {row["column_id"]: 0 for row in lines}
    parents = {row["parent_column_id"] for row in lines}
    for n, row in reversed(list(enumerate(lines))):
        counts[row["column_id"]] += 0 if row["column_id"] in parents else 1000 + n * n
        if row["parent_column_id"]:
            counts[row["parent_column_id"]] += counts[row["column_id"]]
    codes, figures = [row["api_variable"] for row in lines], list(counts.values())
    labels = ["\xa0" * 4 * int(row["indent"]) + row["column_title"] for row in lines]
    paths = {}
    for row in lines:
        above = paths.get(row["parent_column_id"])
        paths[row["column_id"]] = f"{above}!!{row['column_title']}" if above else row["column_title"]
    forms = [
        api(["NAME", *codes, "place"], ["Ayton", *map(str, figures), "1"]),
        as_csv(
            [
                ["GEO_ID", "NAME", *codes],
                ["Geography", "Geographic Area Name", *labels],
                ["1", "Ayton", *figures],
            ]
        ),
        as_csv(
            [["Label (Grouping)", "Ayton!!Estimate"], *zip(labels, (f"{n:,}" for n in figures), strict=True)]
        ),
        as_csv(
            [
                ["Label (Grouping)", *paths.values()],
                ["Ayton"],
                ["\xa0\xa0Estimate", *figures],
                ["Margin of Error", "±9"],
            ]
        ),
    ]
    first, *others = (imported(form) for form in forms)
    assert all(other.members == first.members for other in others)
    shares = margin(first, LAYOUTS[table].trait).shares
    titled = {"Bus": "transit", "Worked from home": "home", "Sales and related occupations": "sales"}
    titled |= {"Bachelor's degree": "bachelor's", "Owner occupied": "owned"}
    for title, value in titled.items():
        own = sum(counts[row["column_id"]] for row in lines if row["column_title"] == title)
        assert not own or (
            shares[value] > own / figures[0]
            if title == "Bus"
            else shares[value] == pytest.approx(own / figures[0], abs=1e-6)
        )


def test_traits_from_different_tables_are_not_tied_to_each_other():
    codes = ["B25003_001E", "B25003_002E", "B25003_003E", *(f"B19001_{n:03}E" for n in range(1, 18))]
    found = imported(
        api(["NAME", *codes], ["Ayton", "100", "50", "50", "100", "50", *["0"] * 14, "50"]), size=1000
    )
    pairs = Counter((each.attributes["housing"], each.attributes["income"]) for each in found.members)
    assert len(pairs) == 4
    assert all(220 < count < 280 for count in pairs.values())


@pytest.mark.parametrize("mark", ["-", "N", "(X)", "**", "-666666666", "-999999999", "-6.67E+08", None])
def test_a_mark_in_place_of_a_figure_is_no_figure(mark):
    header = ["NAME", "B19013_001E", "B25003_001E", "B25003_002E", "B25003_003E"]
    found = imported(
        api(header, ["Ayton", mark, "9", "9", "0"], ["Beeton", "250001", "7", mark, mark]), size=2
    )
    assert [each.attributes for each in found.members] == [
        {"place": "Ayton", "housing": "owned"},
        {"place": "Beeton", "area income": "$150,000 or more", "median income": "$250,000 or more"},
    ]


def test_a_zipped_download_and_a_workbook_read_like_the_file_and_a_county_is_not_counted_twice():
    rows = [["NAME", "B25003_001E", "B25003_003E"], ["Ayton, Cook County", 10, 4], ["Cook County", 900, 1]]
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("ACSDT1Y2023.B25003-Data.csv", as_csv(rows))
        archive.writestr("ACSDT1Y2023.B25003-Column-Metadata.csv", "Column Name,Label\nB25003_001E,Total")
    found = imported(zipped.getvalue())
    assert (margin(found, "housing").shares, margin(found, "housing").year) == (
        {"owned": 0.6, "rented": 0.4},
        "2023",
    )
    assert "contain others" in found.notes[0]
    assert imported(as_xlsx(rows)).members == found.members


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", api(["NAME", "B17001_001E"], ["A", "1"]), "has B17001, but no estimates from B19013"),
        ("a.json", api(["NAME", "B15003_022E"], ["A", "1"]), "lacks some of its lines"),
        ("a.json", api(["NAME", "B19013_001E"], ["A", "lots"]), "row 2: “lots” in B19013 is neither"),
        ("a.json", api(["NAME", "B19013_001E"], ["A", "-"]), "None of these places"),
        (
            "a.json",
            api(["NAME", "B25003_001E", "B25003_002E", "B25003_003E"], ["A", "9", "1", "1"]),
            "add up to 2",
        ),
        (
            "ACSDT5Y2020.B25003B.csv",
            as_csv([["Label (Grouping)", "A!!Estimate"], *zip(TENURE, "211", strict=True)]),
            "is B25003B",
        ),
    ],
    ids=range(6),
)
def test_a_table_that_cannot_be_trusted_is_refused(name, content, cause):
    with pytest.raises(TableError, match=cause):
        imported(content, name=name)


@pytest.fixture(scope="module")
def chicago():
    path = real_data("census/pums-2024-chicago-adults.csv")
    with path.open(newline="") as file:
        return list(csv.DictReader(file)), imported(path.read_bytes(), area="Chicago")


@pytest.mark.slow
def test_each_person_record_becomes_a_persona_with_its_weight_and_its_own_traits(chicago):
    records, found = chicago
    assert [each.weight for each in found.members] == [float(row["PWGTP"]) for row in records]
    for row, member in zip(records, found.members, strict=True):
        assert f"aged {row['AGEP']}, in Chicago" in member.description
        assert (member.attributes["housing"] == "rented") == (row["TEN"] in ("3", "4"))
        assert (member.attributes["ethnicity"] == "Hispanic") == (row["HISP"] != "1")
        assert (member.attributes.get("income") == "under $35,000") == (int(row["HINCP"] or 10**6) < 35_000)
    assert (margin(found, "age").geography, margin(found, "age").year) == ("Chicago", "2024")


@pytest.mark.slow
@pytest.mark.parametrize(("size", "points"), [(8, 10), (30, 2.5), (200, 0.5)])
def test_a_balanced_panel_misses_no_margin_by_much(chicago, size, points):
    pool, traits = chicago[1].members, ("age", "sex", "housing", "education", "income", "ethnicity")
    due = Counter()
    for member in pool:
        due.update({(trait, member.attributes.get(trait)): member.weight for trait in traits})
    panels, misses = [balanced_panel(pool, size, Random(seed)) for seed in range(7)], []
    for seated in panels:
        own = Counter((trait, member.attributes.get(trait)) for member in seated for trait in traits)
        misses.append(max(abs(own[group] / size - 6 * weight / due.total()) for group, weight in due.items()))
    assert 100 * median(misses) <= points
    assert len({frozenset(each) for each in panels}) == 7
    assert balanced_panel(pool, size, Random(0)) == panels[0]
    assert len(set(panels[0])) == size


def test_a_states_files_are_cut_to_a_city_joined_and_cleared_of_children():
    persons = [
        ["SERIALNO", "SPORDER", "PUMA", "PWGTP", "AGEP", "SEX", "SCHL"],
        ["2023HU1", "01", "03151", "12", "40", "2", "21"],
        ["2023HU1", "02", "03151", "9", "7", "1", "04"],
        ["2023HU2", "01", "00900", "30", "61", "1", "16"],
    ]
    homes = [
        ["SERIALNO", "WGTP", "TEN", "HINCP"],
        ["2023HU1", "11", "3", "-1,500"],
        ["2023HU2", "1", "1", "9"],
    ]
    found = imported(as_csv(homes), as_csv(persons), only=["3151-3168"], area="Chicago")
    assert [each.description for each in found.members] == [
        "You are a woman, aged 40, in Chicago. Your household's income is under $35,000 a year. "
        "You have a bachelor's degree. Your home is rented."
    ]
    assert "1 people under 18" in found.notes[0]
    with pytest.raises(TableError, match="row 2: “Female” is not a code for SEX"):
        imported(as_csv([persons[0], [*persons[1][:5], "Female", "21"]]))
    with pytest.raises(TableError, match="has puma=77"):
        imported(as_csv(persons), only=["77"])


def test_any_survey_with_a_weight_keeps_each_respondents_answers_together():
    survey = real_data("opinion/ces2018-respondents.csv").read_bytes()
    with pytest.raises(TableError, match="several weights: commonweight, commonpostweight"):
        imported(survey)
    with pytest.raises(TableError, match="Name those that describe a person"):
        imported(survey, weight="commonweight")
    chosen = {"weight": "CommonWeight", "columns": ["gender", "ownhome", "pid3"]}
    found, records = imported(survey, **chosen), list(csv.DictReader(io.StringIO(survey.decode())))
    assert [(m.weight, m.attributes.get("ownhome", "")) for m in found.members] == [
        (float(row["commonweight"]), row["ownhome"]) for row in records
    ]
    drawn = imported(survey, size=100, **chosen)
    assert (len(drawn.members), Composition(drawn.members, drawn.provenance).largest_miss < 2) == (100, True)


def test_a_surveys_identifiers_are_left_out_and_its_bare_codes_are_pointed_out():
    found = imported(
        as_csv([["Email", "Party", "wt"], *([f"{n}@example.org", n % 3, "1,5"] for n in range(30))], ";")
    )
    assert found.members[1].description.endswith("answers. Party: 1.")
    assert "email" in found.notes[1]
    assert "party" in found.provenance.caveats[0]


def test_tables_of_different_places_and_a_housing_file_that_does_not_match_are_refused():
    with pytest.raises(TableError, match="B19013 has no row for 1 of the 2 places: Beeton"):
        imported(
            api(["NAME", "B19013_001E"], ["Ayton", "50000"]),
            api(["NAME", "B25003_001E", "B25003_003E"], ["Beeton", "9", "1"]),
        )
    with pytest.raises(TableError, match="1 of the 1 households have no housing record"):
        imported(b"SERIALNO,PWGTP,AGEP\n2023HU1,9,40\n", b"SERIALNO,WGTP,TEN\n2022HU1,9,1\n")


def test_person_records_as_other_programs_save_them_and_one_that_is_cut_short():
    records = b"PWGTP;AGEP;HINCP;TEN\n9;40,0;1e+05;4\n9;41;55.000;3"
    free, renting = imported(records).members
    assert "aged 40. Your household's income is $75,000 to $149,999" in free.description
    assert ("pay no rent" in free.description, "$35,000 to" in renting.description) == (True, True)
    with pytest.raises(TableError, match="row 3: it has too few cells"):
        imported(records[:-6])


def test_a_column_that_only_sounds_like_a_weight_stays_a_trait():
    found = imported(b"income_growth,overweight,weight\nhigh,yes,2\n")
    assert (found.members[0].attributes, found.members[0].weight) == (
        {"income_growth": "high", "overweight": "yes"},
        2,
    )
