from datetime import UTC, datetime

import pytest

FILES = {
    "spend.csv": "date,kind,amount\n2026-02-01,rent,900.10\n2026-02-14,food,75.50\n",
    "payees.txt": "Acme\n",
    "umsatz.csv": "Umsätze\nDatum;Text;Betrag\n31.01.2026;Miete;-900,10\n02.02.2026;Brot;-3,50\n"
    "03.02.2026;Lohn;2.000,00\nSumme;;1.096,40\n",
    "work.ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Bank holiday\nDTSTART;VALUE=DATE:20270101\n"
    "END:VEVENT\nBEGIN:VEVENT\nUID:2\nSUMMARY:Review\nLOCATION:Kyoto, Japan\nDTSTART:20270101T150000Z\n"
    "DTEND:20270101T163000Z\nEND:VEVENT\nBEGIN:VEVENT\nUID:3\nSUMMARY:Budget 1.17\nDTSTART:20270104T110000Z\n"
    "END:VEVENT\nEND:VCALENDAR\n",
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, which has the files that the manual names."""
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "cp1252")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def friday(time_machine, monkeypatch):
    """The day and the zone that the manual's examples take for granted."""
    monkeypatch.setenv("TZ", "UTC")
    time_machine.move_to(datetime(2027, 1, 1, 12, tzinfo=UTC), tick=False)
