"""From the picture that the operator has to the icons that the site serves."""

import io

from PIL import Image, ImageOps

from gammond.model.refusals import Reason, Refusal
from gammond.model.site import LOGO_SIZES

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")  # not SVG, which can carry scripts
_MOST_MEGAPIXELS = 16


def icons_from(file: bytes) -> dict[int, bytes]:
    """Square PNG files by size. Only the pixels are kept, and not where a photo was taken."""
    picture = _read(file)
    icons = {}
    for size in LOGO_SIZES:
        fitted = ImageOps.contain(picture, (size, size), Image.Resampling.LANCZOS)
        icon, png = Image.new("RGBA", (size, size)), io.BytesIO()
        icon.paste(fitted, ((size - fitted.width) // 2, (size - fitted.height) // 2))
        icon.save(png, "PNG")
        icons[size] = png.getvalue()
    return icons


def _read(file: bytes) -> Image.Image:
    too_large = Refusal(Reason.LOGO_TOO_LARGE, number=_MOST_MEGAPIXELS)
    try:
        with Image.open(io.BytesIO(file), formats=_FORMATS) as picture:
            if picture.width * picture.height > _MOST_MEGAPIXELS * 1_000_000:
                raise too_large
            would_shrink_to_nothing = max(picture.size) > min(picture.size) * min(LOGO_SIZES)
            if would_shrink_to_nothing:
                raise Refusal(Reason.BAD_LOGO)
            return ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal(Reason.BAD_LOGO) from None
