import shutil

import analyses
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import kpa_lib as kpa
from kpa_lib.views.outline import as_text


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    """Opens a result's report, and fails the test if the page loads anything else or logs anything."""
    page, requests, messages = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.on("pageerror", lambda error: messages.append(error))
    path = tmp_path / "report.html"

    def opened(result):
        result.to_html(path)
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert (requests, messages) == ([path.as_uri()], [])


def visible(page, selector):
    return page.locator(f"{selector}:visible").all_text_contents()


def test_key_points_are_ranked_with_bars_split_by_speaker(show):
    page = show(analyses.pooled())
    assert visible(page, ".kpa-text") == ["The search was unlawful.", "Remedies were not exhausted."]
    assert visible(page, ".kpa-claim small") == ["Applicant in 2, Court in 1", "Government in 1"]
    widths = [band.bounding_box()["width"] for band in page.locator(".kpa-bar i").all()]
    assert [width / widths[1] for width in widths] == pytest.approx([2, 1, 1], abs=0.01)
    assert "A cap applied." in visible(page, ".kpa-aside")
    assert "by-opening" in visible(page, "dd")


def test_one_document_is_counted_in_premises(show):
    page = show(kpa.analyze(analyses.premises().drop(columns="document"), analyses.ByOpening()))
    assert visible(page, ".kpa-count b") == ["4", "2", "2"]
    widths = [band.bounding_box()["width"] for band in page.locator(".kpa-bar i").all()]
    assert [width / widths[1] for width in widths] == pytest.approx([3, 1, 2], abs=0.01)


def test_a_premise_is_listed_under_each_point_that_it_states(show):
    page = show(analyses.coded())
    page.fill("input", "besides")
    assert visible(page, ".kpa-count b") == ["1 of 3", "1 of 2"]
    assert len(visible(page, "li p")) == 2 and page.text_content("#status").startswith("1 premise for")


def test_the_keyboard_searches_and_opens_premises(show):
    page = show(analyses.pooled())
    for _ in range(7):  # The link to the notes, four controls, and the first key point.
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert visible(page, "li small") == [
        "Government · a.txt · § 16 · score 0.81",
        "Government · a.txt · § 15 · score 0.80",
    ]
    page.focus("input")
    page.keyboard.type("NAMED cafe\n")
    assert visible(page, "li p") == ["The search was unlawful: the café was not named"]


def test_filters_recount_and_can_be_undone(show):
    page = show(analyses.with_parents(analyses.pooled(), ["Privacy", "Admissibility"]))
    page.select_option("[name=document]", label="b.txt")
    assert visible(page, ".kpa-count b") == ["1 of 2", "1 of 2"]
    assert visible(page, "h3") == ["Privacy"]
    page.select_option("[name=speaker]", label="Government")
    assert visible(page, "summary") == []
    assert page.text_content("#status").startswith("0 premises for b.txt, Government.")
    for name in ("document", "speaker"):
        page.select_option(f"[name={name}]", label="All")
    assert visible(page, ".kpa-count b") == ["2", "1", "2"]


def test_the_print_form_has_what_is_open_and_no_controls(show):
    page = show(analyses.pooled())
    page.click("button")
    page.emulate_media(media="print")
    assert len(visible(page, "li")) == 8
    assert visible(page, "#unmatched li p") == ["The hearing was held in May", "(blank)"]
    assert visible(page, "form") == []


def test_text_stays_text_in_the_page(show):
    page = show(analyses.hostile())
    assert page.title() == "Key points"
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.text_content(".kpa-text").startswith("</p><script>")
    assert page.text_content("#unmatched li p").endswith("\ufffd[31m\ufffd \ufffd Łódź {{ 7*7 }}")


def test_a_result_without_key_points_says_why(show):
    assert "No point is made by two or more" in show(analyses.empty()).text_content("main")


def test_twenty_thousand_premises_are_all_there(show):
    page = show(analyses.large(20_000))
    assert page.evaluate("document.querySelectorAll('li').length") == 20_000
    page.fill("input", "n19999x")
    assert page.text_content("#status").startswith("1 premise for")


def test_text_shows_speakers_documents_parents_and_notes():
    assert repr(analyses.with_parents(analyses.pooled(), [None, "Admissibility"])).splitlines() == [
        "2 key points, covering 75% of 8 premises in 3 documents.",
        "",
        "  Documents",
        "     2  67%  The search was unlawful. [Applicant in 2, Court in 1]",
        "  Admissibility",
        "     1  33%  - Remedies were not exhausted. [Government in 1]",
        "",
        "Note: A cap applied.",
    ]
    assert repr(analyses.hostile()).replace("\n", "").isprintable()


@pytest.mark.parametrize("by", [None, "document"])
def test_summaries_are_bounded_and_say_what_they_leave_out(by):
    result = analyses.large(2_000, by)
    text, html = repr(result), result._repr_html_()
    assert len(text.splitlines()) < 60
    assert f"Not shown: {len(result.key_points) - text.count('Point ')} key points" in text
    assert as_text(result, limit=None).count("Point ") == len(result.key_points)
    assert len(html) < 40_000
    assert "Not shown" in html


def test_the_notebook_form_has_no_script():
    assert "<script" not in analyses.hostile()._repr_html_()
    assert "Applicant in 2, Court in 1" in analyses.pooled()._repr_html_()
    assert "No key points." in analyses.empty()._repr_html_()


def test_a_brief_has_its_complaints_and_speakers_and_can_be_searched(show):
    sample = kpa.load_sample()
    page = show(kpa.analyze(sample[sample["state"] == "Corvania"]))
    assert visible(page, ".kpa-brief h2")[0].startswith(
        "Imrane and Tolle v. Corvania, no. 90303/13, 8 June 2017"
    )
    headings = ["Article 6 § 1", "Article 13", "Article 1 of Protocol No. 1"]
    assert visible(page, "h3") == [f"{heading}: violation" for heading in headings]
    assert {"Applicant", "Government", "Court"} <= set(visible(page, ".kpa-speaker"))
    page.fill("input", "eleven years")
    assert visible(page, "h3") == ["Article 6 § 1: violation"]


def test_text_stays_text_in_a_brief(show):
    columns = ["case", "complaint", "outcome", "speaker", "paragraph", "text"]
    result = kpa.analyze(pd.DataFrame({"position": [1]} | dict.fromkeys(columns, analyses.HOSTILE)))
    page = show(result)
    assert page.title() == "Key points" and page.text_content("h3").startswith("</p><script>")
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert "\x1b" not in repr(result)
