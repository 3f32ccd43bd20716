"""`python -m tests.make_font` cuts the package's Chinese font out of Debian's fonts-noto-cjk.

It keeps the 3,755 common characters of GB 2312, its punctuation, all that zh.po uses, and
Latin and Greek. Its outlines become TrueType's, which a PDF can hold as a journal wants them.
"""

from fontTools import subset
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection

from verlet_nb.core import language

SOURCE, NAME = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc", "Verlet Hanzi"

rows = [0xA1, 0xA3, 0xA6, *range(0xB0, 0xD8)]
codes = (bytes([row, cell]) for row in rows for cell in range(0xA1, 0xFF))
letters = "".join(code.decode("gb2312", "ignore") for code in codes)
letters += "".join(path.read_text("utf-8") for path in language.FOLDER.glob("zh.po"))
letters += "".join(map(chr, range(32, 256)))  # beside mathematics, one font writes all the words

fonts = TTCollection(SOURCE, recalcTimestamp=False).fonts
font = next(each for each in fonts if each["name"].getDebugName(1) == "Noto Sans CJK SC")
options = subset.Options(layout_features=[], hinting=False, name_IDs=["*"], notdef_outline=True)
cutter = subset.Subsetter(options)
cutter.populate(text=letters)
cutter.subset(font)
for record in font["name"].names:  # so that it does not hide the whole font, where that is there
    if record.nameID in (1, 3, 4, 6):
        record.string = NAME.replace(" ", "") if record.nameID == 6 else NAME

outlines, glyphs = font.getGlyphSet(), {}
for name in font.getGlyphOrder():
    pen = TTGlyphPen(None)
    outlines[name].draw(Cu2QuPen(pen, max_err=2, reverse_direction=True))
    glyphs[name] = pen.glyph()
for table in {"CFF ", "VORG"} & {*font.keys()}:
    del font[table]
font.sfntVersion = "\0\1\0\0"
builder = FontBuilder(font=font, isTTF=True)
builder.isTTF = True
builder.setupGlyf(glyphs)
builder.setupMaxp()
builder.setupPost(keepGlyphNames=False)
font.save(language.FONT)
