"""Writes files with the libraries that tasks really use: ordinary ones into plain/, inert active twins into active/."""

import csv
import pickle
import sys
import tarfile
import zipfile
from pathlib import Path

import docx
import numpy
import odf.opendocument
import odf.table
import openpyxl
import openpyxl.chart
import PIL.Image
import reportlab.pdfgen.canvas


def write(folder: Path, active: bool) -> None:
    folder.mkdir()
    cell = "=1+1" if active else "-1"
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        with open(folder / f"{encoding}.csv", "w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=";").writerows([["café", "phone"], [cell, "+1 555 010 0199"]])
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(folder / "utf-8.csv", "données/日本.csv")
    with tarfile.open(folder / "a.tar.xz", "w:xz") as tar:
        tar.add(folder / "a.zip", "données/a.zip")

    book = openpyxl.Workbook()
    book.active.append([1, cell])
    chart = openpyxl.chart.BarChart()
    chart.add_data(openpyxl.chart.Reference(book.active, 1, 1, 1, 1))
    book.active.add_chart(chart)
    book.save(folder / "a.xlsx")

    sheet = odf.opendocument.OpenDocumentSpreadsheet()
    table, row = odf.table.Table(name="a"), odf.table.TableRow()
    row.addElement(odf.table.TableCell(formula="of:=1+1") if active else odf.table.TableCell())
    table.addElement(row)
    sheet.spreadsheet.addElement(table)
    sheet.save(str(folder / "a.ods"))

    document = docx.Document()
    if active:
        document.part.relate_to("https://a.invalid/a.dotm", "http://a.invalid/attachedTemplate", is_external=True)
    document.save(str(folder / "a.docx"))

    page = reportlab.pdfgen.canvas.Canvas(str(folder / "a.pdf"))
    page.drawString(9, 9, "Report")
    page.linkURL("javascript:f()" if active else "https://a.invalid", (0, 0, 9, 9))
    page.save()

    numpy.savez(folder / "a.npz", numpy.array([1, 2], dtype=object if active else float))
    if active:
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            (folder / f"protocol-{protocol}.dat").write_bytes(pickle.dumps({"a": Path("b")}, protocol))
    else:
        for kind in ("png", "jpg", "gif", "webp", "tiff", "bmp", "ico", "pdf", "eps"):
            PIL.Image.effect_mandelbrot((64, 64), (-2, -1, 1, 1), 50).save(folder / f"image.{kind}")


write(Path(sys.argv[1]) / "plain", active=False)
write(Path(sys.argv[1]) / "active", active=True)
