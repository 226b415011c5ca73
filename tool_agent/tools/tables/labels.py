"""The words that head a total or a balance. A label is never enough to drop a row: see totals.py.

The patterns serve both Python and DuckDB.
"""

import re

_SUMS = (
    "total|totals|totale|totales|totais|totaux|totaal|totalt|sum|summe|summa|suma|soma|somme|gesamt|insgesamt|"
    "gesamtsumme|gesamtbetrag|gesamtergebnis|zwischensumme|endsumme|eindtotaal|razem|celkem|spolu|ukupno|"
    "skupaj|összesen|yhteensä|kokku|kopā|iš viso|i alt|toplam|jumlah|σύνολο|итого|всего|общо|разом|"
    "合計|合计|总计|總計|小計|小计|합계"
)
_SUM = rf"[*= ]*(?:grand |sub-? ?|sous-)?(?:{_SUMS})"
_BALANCES = "saldo|solde|kontostand|zůstatek|zostatok|egyenleg|bakiye|остаток|баланс|余额|餘額|残高|繰越|잔액"
_ENDS = "opening|closing|starting|start|beginning|ending|final|previous|initial|available"
_CARRIED = r"(?:brought|carried) (?:forward|down)|forward|[bc]/[fd]|as (?:of|at)|(?:on|at) [0-9]"

TOTAL = rf"(?i)^{_SUM}[*: ]*$"
BALANCE = (
    rf"(?i)^(?:(?:{_ENDS}) balance|balance (?:{_CARRIED})|(?:brought|carried) forward"
    rf"|(?:anfangs|end|schluss|begin|eind|tages)saldo|(?:{_BALANCES}|balance)[: ]*$"
    r"|(?:saldo|solde) (?:anterior|ini[ctz]ial|final|do dia|précédent))"
)
_HOLDS_BALANCE = rf"(?i){_BALANCES}|balance$|s a l d o"
SUMMARY = rf"(?i)^(?:{_SUM}|average|mean|balance|saldo|kontostand)(?:$|[*: (])| (?:sub-?)?totals?:?$"


def is_total(cell: str) -> bool:
    return bool(re.search(TOTAL, cell))


def is_balance(cell: str) -> bool:
    return bool(re.search(BALANCE, cell))


def mentions_balance(cell: str) -> bool:
    return len(cell.split()) <= 5 and bool(re.search(_HOLDS_BALANCE, cell))


def is_average(cell: str) -> bool:
    return bool(
        re.search(r"(?i)^(?:average|avg|mean|median|durchschnitt|moyenne|promedio|gemiddelde)[*:. ]*$", cell)
    )


def is_bare_balance(cell: str) -> bool:
    """Whether the cell is just the word "balance", with nothing to say which balance."""
    return bool(re.fullmatch(rf"(?i)(?:{_BALANCES}|balance)[: ]*", cell))


def is_summary(cell: str) -> bool:
    """Whether the cell is or contains a summary's label. "Food total" does, but so does "Total Wine"."""
    return bool(re.search(SUMMARY, cell)) or is_balance(cell)
