import re
from html import escape
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from threading import Thread

import pikepdf

from records import pdf
from tests.classes import HARD_NAMES
from tests.visiting import pages_of


def test_the_products_own_fonts_draw_every_name(caplog):
    """A letter that is drawn as an empty box is still extracted as text."""
    html = '<html lang="en"><title>A</title><p>{}</p>'
    made = pdf.render_pdf(html.format(escape(" ".join(HARD_NAMES))))
    with pikepdf.open(BytesIO(made)) as opened:
        fonts = [str(font.BaseFont) for font in opened.pages[0].Resources.Font.values()]
    assert [font for font in fonts if not re.search("Atkinson|Noto", font)] == []
    assert ".notdef" not in caplog.text
    pdf.render_pdf(html.format("\U0010fffd"))  # which no font has
    assert ".notdef" in caplog.text


def test_the_renderer_fetches_nothing(tmp_path):
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    sheet = tmp_path / "local.css"
    sheet.write_text("p::after { content: 'from a file' }")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        made = pdf.render_pdf(
            f'<html lang="en"><title>A</title><link rel="stylesheet" href="{sheet.as_uri()}">'
            f'<p>Words</p><img alt="" src="http://127.0.0.1:{server.server_port}/a.png">'
        )
        server.shutdown()
    assert asked == []
    assert "from a file" not in pages_of(made)[0]


def test_a_long_printout_is_made_in_own_process(monkeypatch):
    monkeypatch.setattr(pdf, "_render", None)
    html = f'<html lang="en"><title>A</title><!--{"x" * pdf.LONG_HTML}--><p>Zoë 李明</p>'
    with pdf.turn_to_print():
        assert "Zoë 李明" in pages_of(pdf.render_pdf(html))[0]
