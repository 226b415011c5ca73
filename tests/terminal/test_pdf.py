"""A PDF is attached as its text, with its columns kept apart."""

import json

import pytest

from tests.fake_api import reply
from tests.program import run
from tool_agent.core.pdf import read_pdf

ROWS = [
    ("Date", "Details", "Money out", "Money in", "Balance"),
    ("5 Jan", "Elm Bakery, a little shop in the hills", "149.24", "", "4,850.76"),
    ("6 Jan", "Wages", "", "1,900.00", "6,750.76"),
]
PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"


def pdf(*pages, about_page="", trailer=""):
    """Each page is its drawing commands."""
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for n, page in enumerate(pages):
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}{about_page}/Contents {4 + 2 * n} 0 R>>"
        )
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def statement(place=lambda x, y: f"1 0 0 1 {x} {y}"):
    """Drawn column by column, so that the order of drawing is no guide."""
    return "\n".join(
        f"BT /F 9 Tf {place(x, 500 - 14 * number)} Tm ({row[index]}) Tj ET"
        for index, x in enumerate((40, 90, 300, 380, 460))
        for number, row in enumerate(ROWS)
    )


@pytest.mark.parametrize(
    "data",
    [
        pdf(statement()),
        pdf(statement(lambda x, y: f"0 1 -1 0 {600 - y} {x}"), about_page="/Rotate 90"),
        pdf(statement() + "\n" + statement(lambda x, y: f"1 0 0 1 {x + 0.3} {y}")),
    ],
    ids=["upright", "turned", "bold"],
)
def test_each_figure_stands_under_its_heading(data):
    text, note = read_pdf(data, 10_000)
    _, header, *lines = text.splitlines()
    for line, row in zip(lines, ROWS[1:], strict=True):
        starts = [*map(header.index, ROWS[0]), None]
        assert tuple(line[starts[n] : starts[n + 1]].strip() for n in range(5)) == row
    assert note == "1 page"


def test_its_figures_count_as_given(world, tmp_path):
    (path := tmp_path / "bill.pdf").write_bytes(pdf(statement(), PICTURE))
    world.script(reply("You paid Elm Bakery 149.24."))
    done = run("--json", "--attach", path, "What did I pay the bakery?")
    assert [(each["text"], each["status"]) for each in json.loads(done.stdout)["figures"]] == [
        ("149.24", "given")
    ]
    assert "2 pages; not read, being scanned: page 2" in done.stderr and "Money out" in str(world.requests)


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(PICTURE + " BT /F 9 Tf 9 9 Td (Scanned by a phone) Tj ET"), "it is a scan"),
        (pdf(statement(), trailer=LOCK), "locked with a password"),
        (b"%PDF-1.4\ncut", "damaged PDF"),
        (pdf(*[""] * 501), "limit of 500 pages"),
    ],
    ids=["scan", "locked", "damaged", "long"],
)
def test_what_cannot_be_read_is_refused_with_the_reason(tmp_path, data, cause):
    (path := tmp_path / "bill.pdf").write_bytes(data)
    done = run("--attach", path, "/calc 1")
    assert done.returncode == 2 and cause in done.stderr
