from collections.abc import Iterable

from django.http import HttpResponse

from records.tables import write_csv


def csv_response(
    name: str, header: Iterable[str], rows: Iterable[Iterable[object]]
) -> HttpResponse:
    """With a byte-order mark, without which Excel garbles accented names."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    response = HttpResponse("\ufeff", content_type="text/csv; charset=utf-8", headers=headers)
    write_csv(response, header, rows)
    return response
