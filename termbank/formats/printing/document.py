"""A Word document in which all formatting is a named style, so that a publisher's template can replace it.

python-docx holds the package and the styles. The body is written as XML: through python-docx's own paragraphs, each
of which looks its style up again, a book's glossary takes many times as long.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import IO, Any
from xml.sax.saxutils import escape

from termbank.formats import markup

DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
LATIN_FONT, CHINESE_FONT, CHINESE_HEADING_FONT = "Times New Roman", "SimSun", "SimHei"

_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_PAPER, _MARGIN = (11906, 16838), 1247  # A4 and 22 mm, in twentieths of a point
_BREAK = '</w:t><w:br/><w:t xml:space="preserve">'


@dataclass(frozen=True)
class Style:
    """Lengths are in points. One that is `inline` is a character style."""

    name: str
    size: float = 0
    bold: bool = False
    italic: bool = False
    before: float = 0
    after: float = 0
    indent: float = 0
    hanging: float = 0
    outline: int = 0
    inline: bool = False

    @property
    def id(self) -> str:
        return self.name.title().replace(" ", "")


TITLE = Style("Title", 20, bold=True, after=12)
HEADING = Style("heading 1", 14, bold=True, before=14, after=6, outline=1)
FOOTER = Style("footer", 9)

_TABLE_STYLE = f"""<w:style {_NAMESPACE} w:type="table" w:customStyle="1" w:styleId="GlossaryTable">
<w:name w:val="Glossary Table"/><w:tblPr><w:tblBorders><w:top w:val="single" w:sz="8" w:color="000000"/>
<w:bottom w:val="single" w:sz="8" w:color="000000"/><w:insideH w:val="single" w:sz="4" w:color="BFBFBF"/></w:tblBorders>
<w:tblCellMar><w:top w:w="50" w:type="dxa"/><w:left w:w="80" w:type="dxa"/><w:bottom w:w="30" w:type="dxa"/>
<w:right w:w="80" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>"""


def run(text: str, style: Style | None = None, side: str = "") -> str:
    """`side` tells Word whose font the signs that both scripts share, such as quotation marks, are set in."""
    marks = (f'<w:rStyle w:val="{style.id}"/>' if style else "") + ('<w:rFonts w:hint="eastAsia"/>' * (side == "zh"))
    text = re.sub("\r\n?|\n", _BREAK, escape(markup.ILLEGAL.sub("\ufffd", text)))
    return f'<w:r><w:rPr>{marks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(style: Style | None, *runs: str) -> str:
    named = f'<w:pPr><w:pStyle w:val="{style.id}"/></w:pPr>' if style else ""
    return f"<w:p>{named}{''.join(runs)}</w:p>"


def row(cells: Iterable[str], *, span: int = 1, is_header: bool = False) -> str:
    """Each cell is a string of paragraphs. A header is repeated on every page."""
    wide = f'<w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>' * (span > 1)
    written = "".join(f"<w:tc>{wide}{cell or '<w:p/>'}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * is_header}</w:trPr>{written}</w:tr>"


def table(shares: Sequence[float], rows: Iterable[str], *, landscape: bool = False) -> str:
    width = _PAPER[landscape] - 2 * _MARGIN
    grid = "".join(f'<w:gridCol w:w="{int(width * share / sum(shares))}"/>' for share in shares)
    about = f'<w:tblStyle w:val="GlossaryTable"/><w:tblW w:w="{width}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
    return f"<w:tbl><w:tblPr>{about}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"


def section_end(columns: int, *, new_page: bool = False) -> str:
    """Ends a stretch of the document that is set in so many columns."""
    return f"<w:p><w:pPr>{_section(False, columns, new_page)}</w:pPr></w:p>"


def save(
    out: IO[bytes], title: str, styles: Iterable[Style], body: Iterable[str], landscape: bool = False, columns: int = 1
) -> None:
    """`columns` holds for what follows the last `section_end`."""
    library = import_module("docx")  # a process that writes no Word file does without it
    parse, document = library.oxml.parse_xml, library.Document()
    document.styles.element[:] = [
        parse(xml) for xml in (_DEFAULTS, _NORMAL, _TABLE_STYLE, *map(_style, {TITLE, HEADING, FOOTER, *styles}))
    ]
    last = _section(landscape, columns, new_page=False)
    document.element.replace(document.element.body, parse(f"<w:body {_NAMESPACE}>{''.join(body)}{last}</w:body>"))
    _number_pages(document, parse)
    about = document.core_properties
    about.title, about.author, about.comments = markup.ILLEGAL.sub("", title)[:255], "", ""
    document.save(out)


def _number_pages(document: Any, parse: Any) -> None:
    footer = document.sections[0].footer
    footer.is_linked_to_previous = False
    number = f'<w:fldSimple w:instr="PAGE">{run("1")}</w:fldSimple>'
    centred = f'<w:pPr><w:pStyle w:val="{FOOTER.id}"/><w:jc w:val="center"/></w:pPr>'
    footer.part.element[:] = [parse(f"<w:p {_NAMESPACE}>{centred}{number}</w:p>")]


def _section(landscape: bool, columns: int, new_page: bool) -> str:
    width, height = reversed(_PAPER) if landscape else _PAPER
    margins = " ".join(f'w:{edge}="{_MARGIN}"' for edge in ("top", "right", "bottom", "left"))
    return (
        f'<w:sectPr><w:type w:val="{"nextPage" if new_page else "continuous"}"/>'
        f'<w:pgSz w:w="{width}" w:h="{height}" w:orient="{"landscape" if landscape else "portrait"}"/>'
        f'<w:pgMar {margins} w:header="600" w:footer="600" w:gutter="0"/><w:cols w:num="{columns}" w:space="480"/>'
        "</w:sectPr>"
    )


def _fonts(chinese: str) -> str:
    return f'<w:rFonts w:ascii="{LATIN_FONT}" w:hAnsi="{LATIN_FONT}" w:eastAsia="{chinese}" w:cs="{LATIN_FONT}"/>'


def _style(style: Style) -> str:
    look = _fonts(CHINESE_HEADING_FONT if style.bold else CHINESE_FONT)
    look += "<w:b/>" * style.bold + "<w:i/>" * style.italic + f'<w:sz w:val="{style.size * 2:.0f}"/>' * bool(style.size)
    layout = (
        f'<w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{"<w:keepNext/>" * bool(style.outline)}'
        f'<w:spacing w:before="{style.before * 20:.0f}" w:after="{style.after * 20:.0f}"/>'
        f'<w:ind w:left="{(style.indent + style.hanging) * 20:.0f}" w:hanging="{style.hanging * 20:.0f}"/>'
        + f'<w:outlineLvl w:val="{style.outline - 1}"/>' * bool(style.outline)
        + "</w:pPr>"
    )
    return (
        f'<w:style {_NAMESPACE} w:type="{"character" if style.inline else "paragraph"}" w:styleId="{style.id}">'
        f'<w:name w:val="{style.name}"/>{"<w:qFormat/>" if style.inline else layout}<w:rPr>{look}</w:rPr></w:style>'
    )


_DEFAULTS = (
    f'<w:docDefaults {_NAMESPACE}><w:rPrDefault><w:rPr>{_fonts(CHINESE_FONT)}<w:sz w:val="21"/>'
    '<w:lang w:val="en-GB" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault></w:docDefaults>'
)
_NORMAL = (
    f'<w:style {_NAMESPACE} w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/>'
    f"<w:rPr>{_fonts(CHINESE_FONT)}</w:rPr></w:style>"
)
