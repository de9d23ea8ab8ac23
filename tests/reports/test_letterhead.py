import base64
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from reports.editions.document import document_of
from reports.models import Letterhead
from tests.reports.logos import picture
from tests.reports.reading import draft
from tests.visiting import Visitor


def upload(clinic, content, **fields):
    logo = SimpleUploadedFile("logo.png", content)
    return Visitor(clinic.administrator).send("letterhead", logo=logo, **fields)


def stored():
    return Image.open(BytesIO(base64.b64decode(Letterhead.objects.get().logo.partition(",")[2])))


def test_the_letterhead_heads_both_versions_with_its_logo_inlined(clinic):
    upload(clinic, picture(), address="1 <b>Hill</b> Road\r\n\r\nTown", contact="0100")
    admin = Visitor(clinic.administrator)
    admin.send("letterhead", address="2 <b>Hill</b> Road\r\n\r\nTown", contact="0100")
    for page in document_of(draft(clinic)).pages:
        assert '<img src="data:image/png;base64,' in page.html
        assert "2 &lt;b&gt;Hill&lt;/b&gt; Road<br>Town" in page.html
    admin.send("letterhead", remove_logo="on")
    assert not Letterhead.objects.get().logo


def test_a_logo_is_shrunk_turned_upright_and_redrawn(clinic):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    upload(clinic, picture((500, 2000), "CMYK", (255, 0, 0, 0), "JPEG", exif=sideways))
    assert (stored().size, stored().format, dict(stored().getexif())) == ((720, 180), "PNG", {})
    upload(clinic, picture(mode="I;16", colour=0x8000))
    assert stored().convert("L").getpixel((0, 0)) == 128


def test_a_bad_logo_is_refused_with_its_cause(clinic):
    for content, cause in [
        (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not a PNG or JPEG"),
        (picture(kind="GIF"), "not a PNG or JPEG"),
        (picture()[:50], "damaged"),
        (picture(kind="JPEG")[:-9], "damaged"),
        (picture((5000, 4000), "1", 0), "million pixels"),
        (picture() + bytes(2**21), "limit of 2 MB"),
        (picture(mode="RGBA", colour="white"), "would not show"),
    ]:
        page = upload(clinic, content, address="1 Hill Road")
        assert cause in page
        assert "1 Hill Road" in page
    assert "room for 4 lines" in upload(clinic, picture(), address="a\nb\nc\nd\ne")
    assert not Letterhead.objects.exists()
