from io import BytesIO

from PIL import Image


def picture(size=(60, 20), mode="RGB", colour="teal", kind="PNG", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()
