"""Prints Markdown tables a row at a time, since a row can take minutes."""

from collections.abc import Sequence


def print_header(label: str, numbers: Sequence[str], notes: Sequence[str] = ()) -> None:
    print_row(label, *numbers, *notes)
    print("|---|" + "---:|" * len(numbers) + "---|" * len(notes), flush=True)


def print_row(*cells: str | float) -> None:
    print("|", " | ".join(_text(cell) for cell in cells), "|", flush=True)


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    # Times on a GPU are small enough to need decimals.
    decimals = 2 if cell < 1 else 1 if cell < 20 else 0
    return f"{cell:,.{decimals}f}"
