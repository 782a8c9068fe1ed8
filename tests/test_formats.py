import math
import textwrap
import zipfile
from pathlib import Path

import pytest

from kpa_lib.sentences import split_sentences
from kpa_lib.sources.judgments.formats import read_paragraphs, text_paragraphs

LINES = (Path(__file__).parents[1] / "data/judgments/halvern_v_norland.txt").read_text("utf-8").splitlines()
PROSE = (
    "The Court observes that the warrant named neither the premises to be searched nor the papers to be "
    "seized, and that no judge was asked to review it afterwards, although the law provided for such review."
)
TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def write_docx(path, body, main="word/document.xml", namespace=TRANSITIONAL, **parts):
    def links(targets):
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        rows = (f'<Relationship Id="{to}" Type="{kind}/{to}" Target="{targets[to]}"/>' for to in targets)
        package = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{package}">{"".join(rows)}</Relationships>'

    folder, file = main.split("/")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links({"officeDocument": f"/{main}"}))
        archive.writestr(f"{folder}/_rels/{file}.rels", links({name: f"{name}.xml" for name in parts}))
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            target = main if name == "document" else f"{folder}/{name}.xml"
            archive.writestr(target, f'<w:{name} xmlns:w="{namespace}">{xml}</w:{name}>')
    return path


def write_pdf(path, pages, trailer="", rotate=0):
    """Each page is a content stream, with Helvetica as /F."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        contents = f"/Rotate {rotate}/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 842 842]/Resources{font}{contents}>>")
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("cp1252"))
    return path


def typeset(lines):
    return "BT /F 11 Tf 16 TL 60 800 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"


def settings(**values):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in values.items())


def run(text, **effects):
    return f"<w:r><w:rPr>{settings(**effects)}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(properties="", content="<w:r><w:t>Text.</w:t></w:r>"):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def in_list(name, depth=0):
    return f"<w:numPr>{settings(ilvl=depth, numId=name)}</w:numPr>"


def items(*places):
    return "".join(paragraph(in_list(*place)) for place in places)


def level(depth, text, form="decimal", start=1, **more):
    return f'<w:lvl w:ilvl="{depth}">{settings(start=start, numFmt=form, lvlText=text, **more)}</w:lvl>'


def instance(name, definition, overrides=()):
    changes = "".join(
        f'<w:lvlOverride w:ilvl="{at}">{xml}</w:lvlOverride>' for at, xml in enumerate(overrides)
    )
    return f'<w:num w:numId="{name}">{settings(abstractNumId=definition)}{changes}</w:num>'


def outline(*levels, name=1):
    return f'<w:abstractNum w:abstractNumId="{name}">{"".join(levels)}</w:abstractNum>{instance(name, name)}'


def style(name, xml, kind='w:type="paragraph"'):
    return f'<w:style {kind} w:styleId="{name}">{xml}</w:style>'


def field(code, result=""):
    begin, middle, end = (
        f'<w:r><w:fldChar w:fldCharType="{e}"/></w:r>' for e in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{result and middle + run(result)}{end}"


OUTLINE = outline(level(0, "%1."), level(1, "(%2)", "lowerLetter"), level(2, "%1.%2.%3", "lowerRoman"))


@pytest.fixture
def word(tmp_path):
    return lambda body, **parts: read_paragraphs(write_docx(tmp_path / "a.docx", body, **parts))


@pytest.fixture
def labels(word):
    def read(body, numbering=OUTLINE, styles=""):
        blocks = word(body, numbering=numbering, styles=styles)
        return [block.removesuffix("Text.").strip() for block in blocks]

    return read


@pytest.fixture
def page(tmp_path):
    def read(markup, encoding="utf-8"):
        (tmp_path / "a.html").write_bytes(markup.encode(encoding))
        return read_paragraphs(tmp_path / "a.html")

    return read


def test_word_numbering_smart_tags_and_tracked_changes(word):
    body = """<w:p><w:pPr><w:pStyle w:val="Para"/></w:pPr><w:r><w:t>He left </w:t></w:r>
        <w:del><w:r><w:delText>Rome</w:delText></w:r></w:del>
        <w:smartTag><w:r><w:t>Oslo.</w:t></w:r></w:smartTag>
        <w:r><w:footnoteReference w:id="1"/></w:r></w:p>"""
    styles = '<w:style w:styleId="Para"><w:pPr><w:numPr><w:numId w:val="4"/></w:numPr></w:pPr></w:style>'
    numbering = """<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="7"/>
        <w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
        <w:num w:numId="4"><w:abstractNumId w:val="0"/></w:num>"""
    assert word(body * 2, styles=styles, numbering=numbering) == ["7. He left Oslo.", "8. He left Oslo."]


def test_levels_restart_and_a_skipped_level_counts(labels):
    body = items((1, 1), (1, 0), (1, 1), (1, 1), (1, 0), (1, 2), (1, 1))
    assert labels(body) == ["(a)", "2.", "(a)", "(b)", "3.", "3.a.i", "(b)"]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (level(1, "%2)", lvlRestart=0), ["1)", "2)"]),
        (level(1, "%1.%2", "lowerLetter", isLgl=1), ["1.1", "2.1"]),
        (level(1, "%1.%2"), ["I.1", "II.1"]),
        (level(1, "[%2]", start=4), ["[4]", "[4]"]),
        (level(1, "%2", start=12), ["12.", "12."]),
        (level(1, "(%2)", "lowerLetter", start=28), ["(bb)", "(bb)"]),
        (level(1, "%2", "none"), ["", ""]),
        (level(1, "o", "bullet"), ["•", "•"]),
        ('<w:lvl w:ilvl="1"><w:lvlText w:val="%2)"/></w:lvl>', ["0)", "0)"]),
    ],
)
def test_the_settings_of_a_level(labels, second, expected):
    assert labels(items((1, 0), (1, 1)) * 2, outline(level(0, "%1.", "upperRoman"), second))[1::2] == expected


def test_a_level_can_restart_after_only_the_top_one(labels):
    numbering = outline(level(0, "%1."), level(1, "%2)"), level(2, "(%3)", lvlRestart=1))
    assert labels(items((1, 2), (1, 1), (1, 2), (1, 0), (1, 2)), numbering)[::2] == ["(1)", "(2)", "(1)"]


def test_overrides(labels):
    numbering = OUTLINE + instance(2, 1, [settings(startOverride=7)]) + instance(3, 1, [level(0, "[%1]")])
    assert labels(items((1,), (2,), (2,), (1,), (3,)), numbering) == ["1.", "7.", "8.", "9.", "[10]"]
    assert labels(items((1,), (2, 1), (2,)), numbering) == ["1.", "(a)", "2."]


def test_a_list_style_shares_its_count(labels):
    numbering = OUTLINE + outline(settings(numStyleLink="Shared"), name=2)
    styles = style("Shared", f"<w:pPr>{in_list(1)}</w:pPr>", 'w:type="numbering"')
    assert labels(items((2,), (1,), (2,)), numbering, styles) == ["1.", "2.", "3."]


@pytest.mark.parametrize(
    "styles",
    [
        style("Normal", f"<w:pPr>{in_list(1)}</w:pPr>", 'w:type="paragraph" w:default="1"'),
        f"<w:docDefaults><w:pPrDefault><w:pPr>{in_list(1)}</w:pPr></w:pPrDefault></w:docDefaults>",
    ],
)
def test_numbering_by_default_and_switched_off(labels, styles):
    assert labels(paragraph() + items((0,)) + paragraph(), styles=styles) == ["1.", "", "2."]


def test_a_level_is_tied_to_a_style(labels):
    numbering = outline(level(0, "%1."), level(1, "(%2)", pStyle="Sub"))
    styles = style("Sub", f"<w:pPr><w:numPr>{settings(numId=1)}</w:numPr></w:pPr>{settings(basedOn='Own')}")
    styles += style("Own", settings(basedOn="Sub"))
    body = paragraph(settings(pStyle="Sub")) + paragraph(settings(pStyle="Own"))
    assert labels(body, numbering, styles) == ["(1)", "(2)"]


@pytest.mark.parametrize(
    ("properties", "content", "last"),
    [
        ("<w:rPr><w:vanish/></w:rPr>", run("Draft.", vanish=1), "3."),
        ("<w:sectPr/>", "", "2."),
        ("<w:rPr><w:del/></w:rPr>", f"<w:del>{run('Old.')}</w:del>", "2."),
        ("<w:rPr><w:moveFrom/></w:rPr>", f"<w:moveFrom>{run('Old.')}</w:moveFrom>", "2."),
    ],
)
def test_which_paragraphs_without_text_take_a_number(labels, properties, content, last):
    assert labels(items((1,)) + paragraph(in_list(1) + properties, content) + items((1,))) == ["1.", last]


def test_an_empty_paragraph_shows_its_number(labels):
    assert labels(paragraph(in_list(1), "") + items((1,))) == ["1.", "2."]


def test_a_deleted_mark_joins_two_paragraphs(labels):
    assert labels(paragraph(in_list(1) + "<w:rPr><w:del/></w:rPr>", run("More. ")) + items((1,))) == [
        "1. More."
    ]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ([field(rf"LISTNUM LegalDefault \l {at}") for at in (1, 2, 1)], ["1.", "1.1.", "2."]),
        ([field(r'LISTNUM "NumberDefault" \l 5 \s 3'), field("LISTNUM")], ["(c)", "(d)"]),
        ([field(" AUTONUM "), '<w:fldSimple w:instr="AUTONUM"/>'], ["1.", "2."]),
        ([field(r"AUTONUMLGL \e")] * 2, ["1.", "2."]),
        ([field(r"SEQ level0 \*arabic", result) + run(".") for result in ("1", "", "9")], ["1.", "2.", "9."]),
        ([field(r"SEQ a \r 5"), field("SEQ b"), field("SEQ a"), field("PAGE")], ["5.", "1.", "6.", ""]),
    ],
)
def test_number_fields(labels, fields, expected):
    assert (
        labels("".join(paragraph("", f + "<w:r><w:tab/></w:r>" + run("Text.")) for f in fields)) == expected
    )


def test_hidden_text_and_capitals_come_from_runs_and_styles(word):
    styles = style("Note", "<w:rPr><w:vanish/></w:rPr>") + style("Head", "<w:rPr><w:caps/></w:rPr>")
    styles += style("Aside", "<w:rPr><w:vanish/></w:rPr>", 'w:type="character"')
    body = paragraph(settings(pStyle="Head"), run("Venn ") + run("v.", caps=0) + run(" Norland"))
    body += paragraph("", run("Draft. ", vanish="true") + run("Draft. ", rStyle="Aside") + run("Final."))
    body += paragraph(settings(pStyle="Note"), run("Draft. ") + run("Shown.", vanish=0))
    assert word(body, styles=styles) == ["VENN v. NORLAND", "Final.", "Shown."]


def test_alternatives_breaks_and_cells(word):
    versions = f"""<AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">
        <Choice Requires="w">{run("Once.")}</Choice><Fallback>{run("Once.")}</Fallback></AlternateContent>"""
    title = paragraph("<w:tabs><w:tab/></w:tabs>", "<w:r><w:t>First</w:t><w:br/><w:t>Section</w:t></w:r>")
    cells = (paragraph(in_list(1), ""), paragraph("", run("Left.")), paragraph("", run("Right.")))
    table = f"<w:tbl><w:tr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in cells)}</w:tr></w:tbl>"
    blocks = word(title + paragraph("", versions) + table, numbering=OUTLINE)
    assert blocks == ["First Section", "Once.", "1. Left.", "Right."]


def test_a_strict_file_with_its_parts_elsewhere(word):
    strict = "http://purl.oclc.org/ooxml/wordprocessingml/main"
    assert word(items((1,)), main="text/main2.xml", namespace=strict, numbering=OUTLINE) == ["1. Text."]


def test_a_typed_judgment_with_a_block_for_each_line(word, page):
    blocks = ["THE LAW", f"1. {PROSE}", PROSE, f"2. {PROSE}"]
    lines = [line for block in blocks for line in [*textwrap.wrap(block, 68), "\xa0"]]
    assert word("".join(paragraph("", run(line)) for line in lines)) == blocks
    assert page("".join(f"<p>{line}</p>" for line in lines)) == blocks
    typed = "".join(f"<p>{line}</p>" for line in lines * 5)
    assert page(f"<div>{typed}</div><div><div>{PROSE}</div></div>") == blocks * 5


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_pdf_footnotes_and_their_marks_are_dropped(tmp_path, turn):
    first = [
        "1. The detention was unlawful because no judge had ever been asked to approve",
        "it, and the applicant remained in custody for a further period of 12 months.) Tj"
        " /F 7 Tf 4 Ts (1) Tj /F 11 Tf 0 Ts ( No",
        "reason was given for that long delay, although he had more than once asked the",
    ]
    note = (
        " BT /F 8 Tf 60 60 Td 3 Ts /F 5 Tf (1) Tj 0 Ts /F 8 Tf ( Rectified on 2 May, at his request.) Tj ET"
    )
    cos, sin = round(math.cos(math.radians(turn))), round(math.sin(math.radians(turn)))
    turned = f"1 0 0 1 421 421 cm {cos} {sin} {-sin} {cos} 0 0 cm 1 0 0 1 -421 -421 cm "
    pages = [turned + typeset(first) + note, turned + typeset(["Ministry, in 2014, for one."])]
    (block,) = read_paragraphs(write_pdf(tmp_path / "a.pdf", pages, rotate=turn))
    assert block.startswith("1. The") and "of 12 months. No reason" in block
    assert block.endswith("asked the Ministry, in 2014, for one.")


def test_gaps_and_indents_part_the_paragraphs_of_a_pdf(tmp_path):
    full = "The applicant was held for a week and was not told of the reasons for it."
    lines = [
        *textwrap.wrap(PROSE, 72),
        full,
        "",
        full,
        full,
        f") Tj 20 0 Td ({full}) Tj -20 0 Td (",
        "He left.",
    ]
    blocks = read_paragraphs(write_pdf(tmp_path / "a.pdf", [typeset(lines)]))
    assert blocks == [f"{PROSE} {full}", f"{full} {full}", f"{full} He left."]


@pytest.mark.parametrize(
    "head",
    [
        ["3 VENN v. NORLAND JUDGMENT – SEPARATE OPINION"],
        ["3 VENN v. NORLAND JUDGMENT – SEPARATE", "OPINION"],
        ["VENN v. NORLAND JUDGMENT 3", "DISSENTING OPINION OF JUDGE ORR", ""],
    ],
)
def test_a_running_head_on_one_page_goes_and_the_cover_stays(tmp_path, head):
    cover, title = ["CASE OF VENN v. NORLAND", "(Application no. 1/11)"], "DISSENTING OPINION OF JUDGE ORR"
    body = textwrap.wrap(PROSE, 80)
    pages = [cover, ["2 VENN v. NORLAND JUDGMENT", "THE LAW", *body], [*head, title, "I disagree."]]
    blocks = read_paragraphs(write_pdf(tmp_path / "a.pdf", [typeset(lines) for lines in pages]))
    assert blocks == [*cover, "THE LAW", PROSE, title, "I disagree."]


def test_titles_that_open_alike_are_not_running_heads():
    titles = [f"JOINT DISSENTING OPINION OF JUDGES\nORR AND {judge}" for judge in ("LIND", "ÅBERG", "HOLT")]
    pages = ["THE LAW", *(f"VENN v. NORLAND JUDGMENT\n\n{title}\n\nWe disagree." for title in titles)]
    assert text_paragraphs("\f".join(pages))[1::2] == [title.replace("\n", " ") for title in titles]


def test_a_cover_title_stays_when_it_is_also_the_running_head():
    pages = [f"CASE OF VENN v. NORLAND\nThe Court heard {who}." for who in ("her", "him", "them")]
    assert text_paragraphs("\f".join(pages)).count("CASE OF VENN v. NORLAND") == 1


@pytest.mark.parametrize("width", range(44, 100, 5))
def test_wrapped_headings_and_operative_items_are_whole(width):
    blocks = [
        "THE LAW",
        "I. ALLEGED VIOLATION OF ARTICLE 14 OF THE CONVENTION TAKEN IN CONJUNCTION WITH ARTICLE 5 § 1 (c) "
        "AND ARTICLE 1 OF PROTOCOL No. 1",
        f"1. {PROSE}",
        "FOR THESE REASONS, THE COURT, UNANIMOUSLY, AND WITHOUT A HEARING,",
        "1. Holds that there has been a violation of Article 14 of the Convention, read with Article 5;",
        "2. Holds",
        "(a) that the respondent State is to pay the applicant, within three months, the following sums:",
        "(i) EUR 900 in respect of costs and expenses, plus any tax that may be chargeable to her;",
        "H. P.",
        "JOINT PARTLY DISSENTING OPINION OF JUDGES ORR, LINDQVIST AND DE VRIES, JOINED BY JUDGE ÅBERG",
        PROSE,
    ]
    assert text_paragraphs("\n".join(textwrap.fill(block, width) for block in blocks)) == blocks


def test_a_title_broken_by_its_author_is_one_block():
    blocks = ["DISSENTING OPINION OF JUDGE ORR", "JOINED BY JUDGE ÅBERG", "THE FACTS", "THE APPLICANT"]
    assert text_paragraphs("\n".join(blocks)) == [" ".join(blocks[:2]), *blocks[2:]]


def test_compounds_keep_their_hyphen_in_a_hyphenated_text():
    text = "The law on war-\nrants names warrants in a case that is well-\n"
    text += "known from the case-\nlaw and text-\nbooks."
    expected = (
        "The law on warrants names warrants in a case that is well-known from the case-law and textbooks."
    )
    assert text_paragraphs(text) == [expected]


def test_text_notes_go_but_bracketed_paragraph_numbers_stay():
    assert text_paragraphs("He left.[1] She stayed.\n[1] A note.") == ["He left. She stayed."]
    blocks = ["[1] He left, as in [2004] UKHL 5 at [1]-[2].", "[2] She stayed."]
    assert text_paragraphs("\n".join(blocks)) == blocks


@pytest.mark.parametrize("joint", ["", " "])
def test_a_judgment_without_line_breaks_is_refused(joint):
    for blocks in (LINES, [f"{number}. {PROSE}" for number in range(1, 20)]):
        with pytest.raises(ValueError, match="line breaks are missing"):
            text_paragraphs(joint.join(blocks))
    excerpt = joint.join(["THE LAW", f"7. {PROSE}", f"8. {PROSE}", f"9. {PROSE}"])
    assert text_paragraphs(excerpt) == [excerpt]


def test_a_page_loses_its_menus_and_notes_and_keeps_its_list_numbers(page):
    markup = """<html><body><nav>Search all our cases.</nav><div><a href="/">Back to the start.</a></div>
        <ol start="7"><li>He <i>left</i>.<a href="#_ftn1"><sup>[1]</sup></a> She stayed.</li>
        <li><p>So did I.</p></li></ol>
        <script>alert("No.")</script><div id="ftn1"><p>A note.</p></div></body></html>"""
    assert page(markup) == ["7. He left. She stayed.", "8. So did I."]


@pytest.mark.parametrize("wrapper", ['div class="cookies-not-set"', 'div id="footer-fixed"', "aside", "form"])
def test_what_holds_the_judgment_is_not_boilerplate(page, wrapper):
    inside = f'<div class="cookie-bar"><p>We use cookies.</p></div><p>{PROSE}</p><p>{PROSE}</p>'
    assert page(f"<html><body><{wrapper}>{inside}</{wrapper.split()[0]}></body></html>") == [PROSE] * 2


@pytest.mark.parametrize(
    "attributes",
    ["hidden", 'style="DISPLAY: none"', 'style="visibility:hidden"', 'class="s1"', 'class="star-pagination"'],
)
def test_hidden_elements_and_page_marks_are_left_out(page, attributes):
    sheet = "<style>.s1 { display:none } @media print { .a { color:red } .s2 { display:none } }</style>"
    assert page(f'{sheet}<p>He <span {attributes}>*12</span> <b class="s2">left.</b></p>') == ["He left."]


def test_the_parts_beside_the_prose_stay(page):
    numbers = [f"{number}/11" for number in range(100, 106)]
    links = " ".join(f'<a href="/{number}">{number}</a>' for number in numbers)
    markup = f"""<style>.h {{ text-transform:uppercase }}</style><div>Print this page</div><div>
        <div><p>CASE OF VENN v. NORLAND</p><p>{links}</p></div><div><p>{PROSE}</p><p>{PROSE}</p></div>
        <div><p class="h">For these <b>reasons</b></p><ol><li>Dismisses the claim.</li></ol></div></div>"""
    cover = ["CASE OF VENN v. NORLAND", " ".join(numbers)]
    assert page(markup) == [*cover, PROSE, PROSE, "FOR THESE REASONS", "1. Dismisses the claim."]


def test_a_hidden_list_that_is_longer_than_the_judgment_goes(page):
    assert page(f"<div><p>{PROSE}</p></div><ul hidden>{'<li>Norland</li>' * 100}</ul>") == [PROSE]


def test_end_tags_are_optional_but_a_cut_off_page_is_refused(page):
    assert page("<html><body><p>He left.</p>\n") == page("<html><p>He left.") == ["He left."]
    for ending in ("<p>He left the", "<div><p>He left.</p>", "<p>He left.</p><p cla"):
        with pytest.raises(ValueError, match="cut off"):
            page(f"<html><body>{ending}")


def test_a_page_labelled_latin_1_is_windows_1252(page):
    text = "The applicant’s “café” – worth €900 – was closed…"
    assert page(f'<html><head><meta charset="ISO-8859-1"></head><p>{text}</p></html>', "cp1252") == [text]


def test_a_paragraph_with_very_many_footnote_marks(page):
    sentence, count = "The Court considers that the applicant was not required to appeal.", 60_000
    assert page("<p>" + f"{sentence}<sup>1</sup> " * count) == [" ".join([sentence] * count)]


@pytest.mark.parametrize(
    "sentence",
    [
        "See no. 12345/67, para. 4.",
        "So it was held in Eur. Court H.R., X v. Y, p. 23.",
        "The rule is old (see Tex. Penal Code Ann. 51 and Wash. Laws 3) and clear.",
        "Capt. Orr and Mr X. Smith sued Venn Bros. Ltd. under Fed. R. Crim. P. 11 and Cap. 154.",
        "B. As regards Mr J. A. Orr, see Law No. 5 and S.I. No. 7.",
        "The flat was let to Ms L.",
    ],
)
def test_sentences_end_only_at_their_ends(sentence):
    for following in ("The Court agrees.", "No other point arises.", "On that the parties agree."):
        assert split_sentences(f"{sentence} {following}") == [sentence, following]
