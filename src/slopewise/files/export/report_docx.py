"""A report as a Word file, with real styles, tables and equations, to go on writing in."""

import re
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.shared import Mm, Pt, RGBColor

from slopewise.presentation.report.blocks import (
    Atom,
    FormulaBlock,
    Maths,
    Paragraph,
    Picture,
    TableBlock,
)
from slopewise.presentation.report.contents import Report
from slopewise.presentation.wording.notation import Spans, characters, printable

_STYLES = {"title": "Title", "heading": "Heading 1", "subheading": "Heading 2", "note": "Caption"}
_WIDTH, _TALLEST = 160, 190
"""The width of the text and the greatest height of a figure, in millimetres."""
_BUILT = {
    "frac": ("m:f", "m:num", "m:den"),
    "sqrt": ("m:rad", "m:e"),
    "bar": ("m:bar", "m:e"),
    "()": ("m:d", "m:e"),
    "||": ("m:d", "m:e"),
    "^": ("m:sSup", "m:e", "m:sup"),
    "_": ("m:sSub", "m:e", "m:sub"),
}


def as_docx(report: Report, figures: Sequence[bytes]) -> bytes:
    """Return the bytes of a report's Word file, given a PNG for each of its figures."""
    document = _blank(printable(report.title))
    for block in report.blocks:
        if isinstance(block, Paragraph):
            paragraph = _write(document.add_paragraph(style=_STYLES.get(block.style)), block.spans)
            if block.style == "lead-in":
                paragraph.paragraph_format.keep_with_next = True
        elif isinstance(block, FormulaBlock):
            _write(document.add_paragraph(), block).paragraph_format.left_indent = Mm(8)
        elif isinstance(block, Picture):
            _picture(document, figures[block.index], block.caption)
        else:
            _table(document, block)
    out = BytesIO()
    document.save(out)
    return out.getvalue()


def _blank(title: str) -> Any:
    document = docx.Document()
    page, about = document.sections[0], document.core_properties
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.now()
    for name in _STYLES.values():
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    document.styles["Caption"].font.bold = False
    document.styles["Normal"].paragraph_format.space_after = Pt(6)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    cell = document.styles.add_style("Cell", document.styles["Normal"].type)
    cell.font.size = Pt(9)
    cell.paragraph_format.space_after = cell.paragraph_format.space_before = Pt(1)
    cell.paragraph_format.line_spacing = 1
    return document


def _write(paragraph: Any, content: Spans | FormulaBlock) -> Any:
    if isinstance(content, FormulaBlock):
        if nodes := [node for piece in content.pieces for node in piece]:
            paragraph._p.append(_element("m:oMath", *_maths(nodes)))
        return paragraph
    for span in content:
        font = paragraph.add_run(span.text).font
        if span.italic:
            font.italic = True
        if span.shift:
            setattr(font, "subscript" if span.shift == "sub" else "superscript", True)
    return paragraph


def _picture(document: Any, png: bytes, caption: Spans) -> None:
    paragraph = document.add_paragraph()
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    picture = paragraph.add_run().add_picture(BytesIO(png))
    factor = min(1, Mm(_WIDTH) / picture.width, Mm(_TALLEST) / picture.height)
    picture.width = int(picture.width * factor)
    picture.height = int(picture.height * factor)
    _write(document.add_paragraph(style="Caption"), caption)


def _table(document: Any, block: TableBlock) -> None:
    if block.caption:
        caption = _write(document.add_paragraph(style="Caption"), block.caption)
        caption.paragraph_format.keep_with_next = True
    rows = [block.head, *block.rows]
    table = document.add_table(len(rows), len(block.head), "Table Grid")
    lengths = []
    for cells in zip(*rows, strict=True):
        longest = max(
            8 if isinstance(cell, FormulaBlock) else len(characters(cell)) for cell in cells
        )
        lengths.append(4 + min(50, longest))
    widths = [Mm(length * min(2, _WIDTH / sum(lengths))) for length in lengths]
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    for number, (row, contents) in enumerate(zip(table.rows, rows, strict=True)):
        for cell, content, width in zip(row.cells, contents, widths, strict=True):
            cell.width, paragraph = width, _write(cell.paragraphs[0], content)
            paragraph._p.style = "Cell"  # its id: looking a style up by name takes a millisecond
            if not block.is_of_names:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if number < min(16, len(block.rows)):
                paragraph.paragraph_format.keep_with_next = True
    document.add_paragraph(style="Cell")


def _maths(nodes: Maths) -> list[Any]:
    found = []
    for node in nodes:
        if isinstance(node, Atom):
            text = OxmlElement("m:t", {qn("xml:space"): "preserve"})
            text.text = node.text
            is_words = not node.italic and re.search(r"[^\W\d]|[][(){}|%#]", node.text)
            upright = [_element("m:rPr", OxmlElement("m:nor"))] if is_words else []
            found.append(_element("m:r", *upright, text))
            continue
        tag, *slots = _BUILT[node.kind]
        before = []
        if node.kind == "sqrt":
            before = [_element("m:radPr", _valued("m:degHide", "1")), _element("m:deg")]
        elif node.kind == "||":
            before = [_element("m:dPr", _valued("m:begChr", "|"), _valued("m:endChr", "|"))]
        elif node.kind == "bar":
            before = [_element("m:barPr", _valued("m:pos", "top"))]
        parts = (
            _element(slot, *_maths(part)) for slot, part in zip(slots, node.parts, strict=True)
        )
        found.append(_element(tag, *before, *parts))
    return found


def _element(tag: str, *children: Any) -> Any:
    element = OxmlElement(tag)
    element.extend(children)
    return element


def _valued(tag: str, value: str) -> Any:
    return OxmlElement(tag, {qn("m:val"): value})
