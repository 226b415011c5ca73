import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.program import run
from tests.terminal.test_pdf import pdf, statement


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(Path(__file__).parents[1])).build(
        directory=str(tmp_path), versions=["standard"]
    )
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    found = subprocess.check_output(
        [sys.executable, "-c", "import tool_agent; print(*tool_agent.__path__)"], text=True, **away
    )
    assert Path(found.strip()) == site / "tool_agent"
    assert (site / "tool_agent/py.typed").exists()
    (tmp_path / "spend.csv").write_text("kind,amount\nrent,900.10\nfood,75.50\n")
    (tmp_path / "trip.calc").write_text("people = 2\nFlights: 845 GBP * people\ntotal\n")
    (tmp_path / "bank.qif").write_text("!Type:Bank\nD2027-01-15\nT-42.10\nPGrocer\n^\n")
    (tmp_path / "bill.pdf").write_bytes(pdf(statement()))
    lines = {
        "total with people = 4": "3380.00 GBP",
        "/sql SELECT sum(amount) FROM bank": "-42.1",
        "speed of light": "299,792,458",
        "time in Kyoto": "UTC+09:00",
        "leg = 5 km": "5 kilometres",
        "leg in miles": "3.1068",
        "20 is what percent of 80": "25%",
        "/sql SELECT sum(amount) FROM spend": "975.6",
    }
    files = [f"--attach={name}" for name in ("spend.csv", "trip.calc", "bank.qif", "bill.pdf")]
    done = run("--region", "GB", *files, stdin="\n".join(lines), **away)
    assert done.returncode == 0
    assert [part for part in lines.values() if part not in done.stdout] == []
