from django.http import HttpResponse


def csv_response(text: str, name: str) -> HttpResponse:
    """With a byte-order mark, without which Excel garbles accented names."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(f"\ufeff{text}", content_type="text/csv; charset=utf-8", headers=headers)
