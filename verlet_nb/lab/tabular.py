"""Columns of numbers as CSV, or as a pandas DataFrame."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

from ..core import browser, notices
from ..core.checks import flag

EXCEL_COLUMNS, EXCEL_ROWS = 16_384, 1_048_576


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]], decimal_comma: bool) -> bytes:
    """A table as Excel likes it: UTF-8 with a BOM (or it garbles ² and °), and CRLF."""
    decimal_comma = flag("decimal_comma", decimal_comma)

    def cell(value: Any) -> str:
        if isinstance(value, (int, float)) and value != -math.inf:
            text = "" if math.isnan(value) else repr(value)
            return text.replace(".", ",") if decimal_comma else text
        text = str(value)  # a spreadsheet would run text that starts like a formula
        return "'" + text if text.lstrip(" \n").startswith(tuple("=+-@\t\r")) else text

    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if decimal_comma else ",")
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)
    text = out.getvalue()
    _say_if_too_large(len(header), text.count("\r\n"))
    return text.encode("utf-8-sig")


def _say_if_too_large(columns: int, rows: int) -> None:
    for what, count, most in (("columns", columns, EXCEL_COLUMNS), ("rows", rows, EXCEL_ROWS)):
        if count > most:
            notices.say(f"This table has {count:,} {what}, and Excel holds only {most:,}.")


def dataframe(columns: dict[str, Any], units: dict[str, str]) -> Any:
    try:
        import pandas
    except ImportError:
        advice = browser.how_to_get("pandas")
        raise ImportError(f"to_dataframe needs pandas: {advice}. Or use to_csv.") from None
    frame = pandas.DataFrame(columns)
    frame.attrs["units"] = {name: units.get(name, "") for name in columns}
    return frame
