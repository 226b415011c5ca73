"""Makes the changes that docs/contributing.md shows, in a copy of the source."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "contributing.md").read_text("utf-8")
UNIT, UNIT_RESULT, WORDING, WORDING_RESULT, FUNCTION, ROW, FUNCTION_RESULT, TOOL, TOOL_RESULT = re.findall(
    r"(?ms)^```\w*\n(.*?)^```$", PAGE
)


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_a_unit_a_wording_a_function_and_a_tool(tmp_path):
    for folder in "tool_agent", "scripts":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    source = tmp_path / "tool_agent"
    change(source / "reading/units/catalogue.txt", "[length]\n", f"[length]\n{UNIT}")
    change(source / "calc/wordings.txt", "[Sums in words]\n", f"[Sums in words]\n{WORDING}")
    change(source / "calc/maths.py", "FUNCTIONS = (\n", f"{FUNCTION}\n\nFUNCTIONS = (\n{ROW}")
    (source / "tools/words.py").write_text(TOOL, "utf-8")
    change(
        source / "toolset.py", "\n\n\nclass ", "\nfrom tool_agent.tools.words import count_words\n\n\nclass "
    )
    change(source / "toolset.py", "tables_tool(),", "tables_tool(), count_words,")
    subprocess.run([sys.executable, "-m", "scripts.build_sizes"], cwd=tmp_path, check=True)
    shown = [
        each.strip().split(" = ") for each in (UNIT_RESULT, WORDING_RESULT, FUNCTION_RESULT, TOOL_RESULT)
    ]
    done = subprocess.run(
        [sys.executable, "-m", "tool_agent", "--no-model", "--value"],
        input="\n".join(line for line, _ in shown),
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    assert done.stdout.split() == [value for _, value in shown], done.stderr
