"""What the words of a label say about its line, where that decides how `total` must treat it."""

import re

# A label that starts or ends with one of these may be for something that comes off.
_COMES_OFF = {
    *("discount", "reduction", "markdown", "rebate", "coupon", "voucher", "refund", "cashback"),
    *("deduction", "deductions", "deducted"),
}
_COMES_OFF_IF_PERCENTAGE = {"sale", "saving", "deposit", "promo", "retention", "withholding", "off"}
_SETTLED = {"paid", "received"}


def words_in(name: str) -> list[str]:
    """The words of a name or a label, without any note in brackets."""
    return re.findall(r"[^\W\d_]+", name.partition("(")[0])


def says_to_subtract(label: str) -> bool:
    """Whether the label says that its line comes off. `Less deposit` does, and `Less than 5` does not."""
    words = words_in(label)
    return words[:1] in (["less"], ["minus"], ["deduct"]) and "than" not in words


def may_come_off(label: str, first_label: str, *, is_percentage: bool) -> bool:
    """Whether the line may be meant to come off.

    `Deposit paid` may, unless the block's first line was paid too, as in a list of payments.
    """
    words = words_in(label)
    ends = {*words[:1], *words[-1:]}
    is_off = re.search(r"(?:^|[\d%]|money)[ _]?off$", label)  # Not `Off peak`, `One off` or `Drop off`.
    is_settled = _SETTLED.intersection(words[-1:]).difference(words_in(first_label))
    return bool(
        ends & _COMES_OFF or is_off or is_settled or (is_percentage and ends & _COMES_OFF_IF_PERCENTAGE)
    )


def overlaps_another(label: str) -> bool:
    """Whether the line may hold money that another holds too, as `of which VAT` and `Total with VAT` do."""
    words = words_in(label)
    is_with_more = is_called_a_sum(label) and not {"with", "inc", "incl", "including", "after"}.isdisjoint(
        words
    )
    is_share = words in (["each"], ["per", "person"], ["per", "head"])
    return is_with_more or is_share or not {"which", "included", "includes"}.isdisjoint(words)


def is_called_a_sum(label: str) -> bool:
    return not {"total", "subtotal", "net", "gross", "due", "sum"}.isdisjoint(words_in(label))


def is_called_a_share(label: str) -> bool:
    return not {"each", "per", "apiece", "average", "share"}.isdisjoint(words_in(label))
