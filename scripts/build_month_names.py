"""Lists the months' names in the languages that banks write in, from Unicode's CLDR through Babel.

Run `python -m scripts.build_month_names`. Babel is large, so the program reads this list instead.
"""

from pathlib import Path

from babel import Locale

from tool_agent.reading.month_names import plain_name

TARGET = Path(__file__).parent.parent / "tool_agent" / "reading" / "month_names.txt"
LOCALES = """en af bg ca cs da de de_AT el es es_419 et fi fr fr_CA hr hu id is it lt lv ms nb nl pl pt ro ru
sk sl sq sr sr_Latn sv sw tr uk"""
# Short names that are in use, though CLDR does not list them.
OTHERS = {("de", 3): "mrz", ("de_AT", 3): "mrz", ("en", 9): "sept"}


def table() -> str:
    lines = ["# Made by scripts/build_month_names.py, from Unicode's CLDR."]
    for code in LOCALES.split():
        forms = [
            use[width] for use in Locale.parse(code).months.values() for width in ("wide", "abbreviated")
        ]
        months = [{plain_name(form[n]) for form in forms} | {OTHERS.get((code, n), "")} for n in range(1, 13)]
        starts = [{name[:3] for name in names} for names in months]
        for names, own in zip(months, starts, strict=True):
            names |= {start for start in own if sum(start in others for others in starts) == 1}
        lines.append(" ".join([code, *(",".join(sorted(filter(str.isalpha, names))) for names in months)]))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(table(), "utf-8")
