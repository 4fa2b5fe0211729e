"""One small table, in the many ways that people and programs save it."""

import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from dichotomies.tables import cells

CASES = Path(__file__).parent / "tables/cases"
CLEAN = "size,colour,kind\n1.5,red,01\n-2,dark blue,NA\n,red,1.0\n1234.25,,None\n3,red,é ü\n"
LABELS = ["01", "NA", "1.0", "None", "é ü"]
FEATURES = pd.DataFrame(
    {
        "size": [1.5, -2, np.nan, 1234.25, 3],
        "colour": pd.Categorical(["red", "dark blue", "red", None, "red"]),
    }
)
GERMAN = CLEAN.replace(",", ";").replace("1.5", "1,5").replace("1234.25", "1234,25")
ARFF_HEADER = (
    "@relation r\n@attribute size real\n@attribute colour {red,'dark blue'}\n"
    "@attribute kind {01,NA,1.0,None,'é ü'}\n@data\n"
)
ARFF = ARFF_HEADER + "1.5,red,01\n-2,'dark blue',NA\n?,red,1.0\n1234.25,?,None\n3,red,'é ü'\n"
KEEL = (
    "@Relation r\r\n@Attribute kind{01, NA, 1.0, None, é ü}\r\n@attribute size real[-2,1234.25]\r\n"
    "@attribute unused integer [0, 1]\r\n@attribute colour {red, dark blue}\r\n"
    "@inputs size, Colour\r\n@output kind\r\n\r\n@data\r\n01, 1.5, 0, red\r\n"
    "NA, -2.0, 1.0, dark blue\r\n\r\n1.0, <null>, 0, red\r\nNone, 1234.25, 0, ?\r\né ü, 3, 0, red"
)


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def in_chunks(monkeypatch, rows):
    monkeypatch.setattr(cells, "CHUNK_CELLS", 0)
    monkeypatch.setattr(cells, "SAMPLE_ROWS", rows)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


ROWS = [[None, *row.split(",")] for row in CLEAN.splitlines()]
ROWS[1][1], ROWS[2][1] = 1.5, -2
R_TABLE = (
    '"size" "colour" "kind"\n"1" 1.5 "red" "01"\n"2" -2 "dark blue" "NA"\n"3" NA "red" "1.0"\n'
    '"4" 1234.25 "" "None"\n"5" 3 "red" "é ü"\n'
)
SPELLINGS = {
    "clean.csv": CLEAN,
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "decimal commas.csv": GERMAN,
    "quoted decimal commas.csv": CLEAN.replace("1.5", '"1,5"').replace("1234.25", '"1234,25"'),
    "thousands.csv": CLEAN.replace("1234.25", '"1,234.25"'),
    "thousands points.csv": GERMAN.replace("1234", "1.234"),
    "thousands spaces.csv": GERMAN.replace("1234", "1\u00a0234"),
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "unicode text.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "blank rows.csv": "\n" + CLEAN.replace("\n", "\n,,\n \n"),
    "title.csv": "Trees; a survey\nSaved by,Ann\n\n" + CLEAN,
    "padded title.csv": "Trees, a survey;;\n" + GERMAN,
    "spaces.csv": CLEAN.replace(",", " , ").replace("\n", " \n"),
    "quotes.csv": "".join('"' + '", "'.join(r.split(",")) + '"\n' for r in CLEAN.splitlines()),
    "separator line.csv": "sep=;\n" + GERMAN,
    "final separator.csv": CLEAN.replace("\n", ",\n"),
    "row names.csv": "".join(f"{n or ''},{r}\n" for n, r in enumerate(CLEAN.splitlines())),
    "marks.csv": CLEAN.replace("\n,red", "\nn/a,red").replace(",,", ",?,").replace("-2", "−2"),
    "total.csv": CLEAN + "Total,,\n",
    "write.table.txt": R_TABLE,
    "write.csv2.txt": R_TABLE.replace('" ', '";')
    .replace(' "', ';"')
    .replace("1.5", "1,5")
    .replace(".25", ",25"),
    "aligned.data": R_TABLE.replace('" ', '"   ').replace(' "', ' \t"').replace("\n", " \n  "),
    "clean.csv.gz": gzip.compress(CLEAN.encode()),
    "clean.csv.bz2": bz2.compress(CLEAN.encode()),
    "clean.arff.xz": lzma.compress(ARFF.encode()),
    "one text.zip": zipped({"data.txt": CLEAN}),
    "clean.xlsx": workbook(notes=[["About"], ["this"]], data=[["Trees"], [], *ROWS]),
    "clean.xls": (CASES / "clean.xls").read_bytes(),
    "clean.parquet": FEATURES.assign(kind=LABELS).set_axis([9, 3, 4, 1, 0]).to_parquet(),
    "clean.arff": ARFF,
    "comments.arff": "% it's a test\n" + ARFF.replace("\n", " % note\n").replace("'", '"'),
    "tabs.arff": ARFF.replace(",", "\t").replace("@attribute ", "@ATTRIBUTE\t"),
    "wrapped.arff": ARFF.replace("{01,NA,", "{01,\n  NA,\n"),
    "string.arff": ARFF.replace("{red,'dark blue'}", "string"),
    "sparse with weights.arff": ARFF_HEADER + "{0 1.5}\n{0 -2, 1 'dark blue', 2 NA}, {2}\n"
    "{0 ?,2 1.0}\n1234.25,?,None,{0.5}\n{0 3, 2 'é ü'}\n",
    "keel.dat": KEEL,
    "keel.zip": zipped({"a/keel.dat": KEEL, "__MACOSX/a/._keel.dat": "", "a/names.txt": "notes"}),
}


# Each is refused by a message that names the option, and is read with it.
NEEDING_AN_OPTION = [
    (CLEAN.encode("cp1252"), "encoding", "cp1252"),
    (CLEAN.encode("utf-16-le"), "encoding", "utf-16-le"),
    (CLEAN.replace(",", ":"), "separator", ":"),
    (CLEAN.replace("\n,red", "\nlost,red"), "missing", ["lost"]),
    (CLEAN.replace("\n,red", "\n-inf,red"), "missing", ["-inf"]),
]
