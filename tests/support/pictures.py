"""Pictures, as an operator uploads them."""

import io
from base64 import b64encode

from PIL import Image


def picture(size=(300, 150), kind="PNG", mode="RGB", colour="darkred"):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind)
    return file.getvalue()


def as_argument(file):
    return b64encode(file).decode()
