"""From the operator's colour to shades of it that can be read on the light and dark pages."""

import colorsys
from functools import lru_cache

_LEAST_CONTRAST = 4.5  # WCAG's level AA for text
# Of the backgrounds in client/css/base.css, the ones that are closest to the text on them.
_LIGHT_BACKGROUND, _DARK_BACKGROUND = "#eee8dc", "#263032"
_STEPS = 200


@lru_cache(maxsize=4)
def accent_css(colour: str) -> str:
    """The hue stays. The lightness moves only as far as the contrast needs."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))

    def readable_on(*backgrounds: str) -> str:
        levels = [lightness, *(step / _STEPS for step in range(_STEPS + 1))]
        levels.sort(key=lambda level: abs(level - lightness))
        shades = (_shade(hue, level, saturation) for level in levels)
        return next(
            shade
            for shade in shades
            if all(contrast(shade, each) >= _LEAST_CONTRAST for each in backgrounds)
        )

    light_wash, dark_wash = _shade(hue, 0.91, saturation / 2), _shade(hue, 0.17, saturation / 3)
    light, dark = (
        readable_on(_LIGHT_BACKGROUND, light_wash),
        readable_on(_DARK_BACKGROUND, dark_wash),
    )
    return (
        ":root {\n"
        f"  --accent: light-dark({light}, {dark});\n"
        f"  --accent-wash: light-dark({light_wash}, {dark_wash});\n"
        "  --on-accent: light-dark(#ffffff, #000000);\n"
        "}\n"
    )


def contrast(one: str, other: str) -> float:
    """WCAG's ratio.

    >>> round(contrast("#000000", "#ffffff"), 2), round(contrast("#767676", "#ffffff"), 2)
    (21.0, 4.54)
    """
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        float(each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4)
        for each in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _shade(hue: float, lightness: float, saturation: float) -> str:
    channels = colorsys.hls_to_rgb(hue, lightness, saturation)
    return "#" + bytes(round(each * 255) for each in channels).hex()
