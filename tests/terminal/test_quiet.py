"""The chat says a thing once."""

from tests.fake_api import reply
from tests.program import Terminal, turns

NOTE = "steps of 1000"


def test_a_direct_line_is_on_the_screen_only_as_it_was_typed():
    with Terminal("--no-model") as terminal:
        for line in ("15% of 240", "/calc 2^10", "x = 6*7", "5 km to miles"):
            terminal.ask(line)
        terminal.wait("3.106856 miles\n\nyou>")
        assert [line for line in terminal.lines[1:] if line][:8] == [
            *("you> 15% of 240", "= 36"),
            *("you> /calc 2^10", "= 1,024"),
            *("you> x = 6*7", "= 42"),
            *("you> 5 km to miles", "5 kilometres ≈ 3.106856 miles"),  # which says how it was read
        ]


def test_a_convention_is_on_the_screen_once_a_conversation_and_always_in_the_results(world):
    lines = ["/calc 3 GB in MB", "/convert 5 MB to kB"]
    world.script(reply("Noted."))
    with Terminal() as terminal:
        for line in (*lines, "Thanks"):
            terminal.ask(line)
        terminal.wait("Noted.")
        assert terminal.text.count(NOTE) == 1 and str(world.requests[0]["messages"]).count(NOTE) == 2
        for line in ("/clear", lines[0]):
            terminal.ask(line)
        terminal.wait(lambda: terminal.text.count(NOTE) == 2)
    assert all(NOTE in turn["answer"] for turn in turns(*lines))
