"""Small DOCX, EPUB, ODS and PDF files, written part by part."""

import io
import zipfile

from mcgnn.core.han import HAN

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts, properties=""):
    content = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def field(instruction):
    begin, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{end}"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def docx(*body, **parts):
    """`parts` are the contents of such parts as footnotes and styles."""
    contents = {"document": f"<w:body>{''.join(body)}</w:body>", **parts}
    return zipped({f"word/{name}.xml": f"<w:{name} {SPACES}>{xml}</w:{name}>" for name, xml in contents.items()})


def epub(*chapters, css="", **members):
    items = "".join(f'<item id="c{n}" href="text/c{n}.xhtml" media-type="application/xhtml+xml"/>' for n in range(9))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    page = '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
            "OPS/book.opf": f'<package>{items}<item href="a.css" media-type="text/css"/>{spine}</package>',
            "OPS/a.css": css,
            **{f"OPS/text/c{n}.xhtml": page.format(chapter) for n, chapter in reversed(list(enumerate(chapters)))},
            **members,
        }
    )


def ods_cell(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def ods_row(cells, more=""):
    return f"<table:table-row {more}>{cells}</table:table-row>"


def ods(*rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="terms">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def line(text, y, x=50, size=10, more=""):
    """`y` counts from the top. Latin letters are 0.6 of the size wide; ^1^ is raised, and _this_ is italic."""
    shown = []
    for number, part in enumerate(text.split("^")):
        for italic, piece in enumerate(part.split("_")):
            font = "C" if HAN.search(piece) else "I" if italic % 2 else "R"
            data = piece.encode("utf-16-be" if font == "C" else "latin-1").hex()
            shown.append(f"/{font} {size * (0.6 if number % 2 else 1)} Tf {number % 2 * size * 0.4} Ts <{data}> Tj")
    return f"BT {x} {500 - y} Td {' '.join(shown)} ET {more}\n"


def pdf(*pages, trailer=""):
    """Each page is a list of lines."""
    fonts = (
        "/R<</Type/Font/Subtype/Type1/BaseFont/Courier>>/I<</Type/Font/Subtype/Type1/BaseFont/Courier-Oblique>>"
        "/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>"
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for content in map("".join, pages):
        page = f"/Parent 2 0 R/MediaBox[0 0 600 500]/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(content)}>>stream\n{content}\nendstream"]
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj{content}\nendobj\n"
    count = len(objects) + 1
    end = f"trailer<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {count}\n0000000000 65535 f \n{places}{end}".encode()
