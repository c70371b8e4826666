"""Draws how many times faster tagline is than its peers."""

from html import escape

WIDTH, ROW, MARGIN = 760, 30, 36
BARS_START, LONGEST_BAR = 330, 360


def ratio_chart(ratios: dict[str, float]) -> str:
    height = 2 * MARGIN + ROW * len(ratios) - 20
    scale = LONGEST_BAR / max(ratios.values(), default=1)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        'font-family="sans-serif" font-size="14" fill="#222">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">Times faster than the peer, on one thread</text>',
    ]
    for number, (name, ratio) in enumerate(ratios.items()):
        top, length = MARGIN + ROW * number, round(ratio * scale)
        parts += [
            f'<text x="{BARS_START - 8}" y="{top + 16}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{BARS_START}" y="{top}" width="{length}" height="22" fill="#2f6fb3"/>',
            f'<text x="{BARS_START + length + 6}" y="{top + 16}">{ratio:.1f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
