"""One small table, and ways to save it."""

import csv
from io import BytesIO, StringIO

import numpy as np
import xlsxwriter

HEADER = ["体重", "长度", "产地", "品种"]
LABELS = ["甲等", "$5-$10", "<b>"]
N = 60


def rows():
    """Mass tells much of the class; some cells of three columns are empty."""
    return [
        [
            "" if n == 7 else str(900 + 1000 * (n % 3) + 500 * (n % 4)),
            str(10.5 + n % 17),
            "" if n % 11 == 5 else ["东岛", "West", "<i>$x$"][n % 5 % 3],
            "" if n in (10, 20) else LABELS[n % 3],
        ]
        for n in range(N)
    ]


def written(body=None, header=HEADER, **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows([header, *(body or rows())])
    return text.getvalue()


def changed(column, change, only=None, **dialect):
    body = rows()
    for n, row in enumerate(body):
        if only is None or n in only:
            row[column] = change(row[column])
    return written(body, **dialect)


def with_column(name, value):
    body = [[value(n), *row] for n, row in enumerate(rows())]
    return written(body, [name, *HEADER])


def below_header(line, content=None):
    return (content or written()).replace("\r\n", f"\r\n{line}\r\n", 1)


def grouped(mark):
    return lambda cell: cell and f"{int(cell):,}".replace(",", mark)


def comma(cell):
    return cell.replace(".", ",")


def workbook(corner=(0, 0), **sheets):
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_numbers": True}) as book:
        for name, body in (sheets or {"birds": [HEADER, *rows()]}).items():
            sheet = book.add_worksheet(name)
            for n, row in enumerate(body):
                sheet.write_row(corner[0] + n, corner[1], row)
    return content.getvalue()


def assert_clean(data):
    mass, length, origin, label = zip(
        *(row for row in rows() if row[3]), strict=True
    )
    assert list(data.X) == HEADER[:3]
    np.testing.assert_array_equal(
        data.X["体重"], [float(cell or "nan") for cell in mass]
    )
    assert data.X["长度"].tolist() == list(map(float, length))
    assert data.X["产地"].fillna("").tolist() == list(origin)
    assert data.y.tolist() == list(label)
    assert data.unlabelled["体重"].tolist() == [2900, 2900]
