"""Which characters count as Chinese."""

import re

# For a character class. Radicals, kana and bopomofo stand among Han characters and, like them, with no spaces.
RANGES = (
    "\u2e80-\u2fdf\u3005-\u3007\u3021-\u3029\u3031-\u3035\u3038-\u303c\u3041-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
HAN = re.compile(f"[{RANGES}]")
