"""Checks the report of the experiment in tests/browser.rs, and prints each check that passes.

Usage: check_page.py CHROMIUM REPORT MARKUP
"""

import sys
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

CHROMIUM, REPORT, MARKUP = sys.argv[1], Path(sys.argv[2]).resolve().as_uri(), sys.argv[3]
TRIALS_OF_A_QUESTION = 4


def expect_questions(page: Page, questions: int) -> None:
    trials = questions * TRIALS_OF_A_QUESTION
    expect(page.locator("#count")).to_have_text(f"Trials 1 to {min(trials, 10)} of {trials}")


def every_link_leads_to_a_section(page: Page) -> None:
    targets = page.eval_on_selector_all("a", "links => links.map(link => link.hash)")
    assert {"#findings", "#results", "#slices", "#explorer", "#failures"} <= set(targets)
    for target in targets:
        expect(page.locator(f"section{target}")).to_have_count(1)


def filters_select_trials(page: Page) -> None:
    expect_questions(page, 24)
    for status, text in [("failed", "the mock declines this one"), ("refused", "I don't know.")]:
        page.select_option("#by-status", status)
        expect_questions(page, 1)
        expect(page.locator(".sides")).to_contain_text(text)
    page.click("#unfilter")
    # The mock wants a claim word for word, so it rejects questions 0, 1 and 5, and five wrong years.
    page.select_option("#by-judge", "mock")
    page.select_option("#by-verdict", "unsupported")
    expect_questions(page, 8)
    page.select_option("#by-arm", index=1)
    page.select_option("#by-run", "2")
    expect(page.locator("#count")).to_have_text("Trials 1 to 8 of 8")
    page.click("#unfilter")
    page.select_option("#by-verdict", "disputed")
    page.fill("#search", "no5")
    expect_questions(page, 1)
    expect(page.locator(".answer mark")).to_have_class("disputed chosen")
    page.fill("#search", "no8")
    expect(page.locator("#count")).to_have_text("No trial on this page matches.")


def the_worst_come_first_and_pages_turn(page: Page) -> None:
    expect(page.locator(".trial > summary .supported")).to_have_count(0)
    page.select_option("#by-order", "dataset")
    page.click("#next")
    expect(page.locator("#count")).to_have_text("Trials 11 to 20 of 96")
    expect(page.locator(".trial .id").first).to_have_text("q5")


def a_slice_leads_to_its_answers(page: Page) -> None:
    page.select_option("#slice-metric", label="faithfulness (mock)")
    # Four of the sixteen later questions get a wrong year.
    expect(page.locator("#slices tbody", has_text=MARKUP).locator(".main")).to_have_text(
        ["0.750", "0.750"]
    )
    page.locator("#slices").get_by_role("link", name="early").click()
    expect_questions(page, 8)


def search_finds_chinese_and_a_claim_shows_its_evidence(page: Page) -> None:
    page.fill("#search", "武汉 １９５７")
    expect_questions(page, 1)
    expect(page.locator(".named .near")).to_have_text("长江大桥于1957年通车。")
    expect(page.locator(".verdict", has_text="mock")).to_contain_text("support 0.900")


def an_emoji_does_not_shift_a_mark(page: Page) -> None:
    page.fill("#search", "🌉")
    marks = page.locator(".answer mark")
    expect(marks).to_have_count(2)
    assert marks.all_text_contents() == ["The 🌉🌉 bridge is red.", "Bridge No0 opened in 1987."]
    marks.last.click()
    expect(page.locator(".named .text")).to_have_text("Bridge No0 opened in 1987.")


def a_detector_explains_its_risk_and_boxes_its_spans(page: Page) -> None:
    page.fill("#search", "🌉")
    found = page.locator(".detection", has=page.locator("[data-flagger=claims]"))
    expect(found).to_contain_text("0.500")
    expect(found).to_contain_text("Claims not supported: 1 of 2")
    found.get_by_role("button").click()
    expect(page.locator(".answer + p")).to_contain_text("flagged by claims")
    expect(page.locator(".answer .flag")).to_have_text("The 🌉🌉 bridge is red.")


def markup_stays_text_and_a_cut_is_shown(page: Page) -> None:
    page.fill("#search", "onerror sign")
    expect(page.locator(".preview").first).to_contain_text(MARKUP)
    expect(page.locator(".answer")).to_contain_text("<img src=x onerror=window.ran=1>")
    for place in [".evidence", "#slice-column", "#slices thead"]:
        expect(page.locator(place)).to_contain_text(MARKUP)
    for place in ["header", "#by-arm"]:
        expect(page.locator(place)).to_contain_text("<img src=x onerror=window.ran=1>")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("script")).to_have_count(2)
    assert page.evaluate("window.ran") is None
    page.fill("#search", "no6")
    expect(page.locator(".cut")).to_contain_text("2005")


def the_keyboard_reaches_a_claim(page: Page) -> None:
    for key in ["Tab", "Enter", "Tab"]:
        page.keyboard.press(key)
    expect(page.locator("#search")).to_be_focused()
    page.keyboard.type("no0")
    claim = page.locator(".claim button").last
    expect(claim).to_have_attribute("aria-pressed", "false")
    for _ in range(15):
        if not claim.evaluate("claim => claim.matches(':focus-visible')"):
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(claim).to_have_attribute("aria-pressed", "true")


def a_phone_does_not_scroll_sideways(page: Page) -> None:
    page.set_viewport_size({"width": 375, "height": 667})
    page.fill("#search", "onerror sign")
    expect(page.locator(".sides")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def without_scripts_it_can_be_read(page: Page) -> None:
    expect(page.locator("#findings")).to_contain_text("4 of 96 trials failed")
    expect(page.locator("#slices table")).to_contain_text("early")
    expect(page.locator("#explorer")).to_contain_text("ragtrial query")


def run(check: Callable[[Page], None], browser: Browser, scripts: bool = True) -> None:
    page = browser.new_page(java_script_enabled=scripts, offline=True)
    faults: list[str] = []
    requests: list[str] = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(REPORT)
    try:
        check(page)
    finally:
        assert not faults, faults
    assert requests == [REPORT], requests
    page.close()
    print(check.__name__)


def main() -> None:
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for check in [
            every_link_leads_to_a_section,
            filters_select_trials,
            the_worst_come_first_and_pages_turn,
            a_slice_leads_to_its_answers,
            search_finds_chinese_and_a_claim_shows_its_evidence,
            an_emoji_does_not_shift_a_mark,
            a_detector_explains_its_risk_and_boxes_its_spans,
            markup_stays_text_and_a_cut_is_shown,
            the_keyboard_reaches_a_claim,
            a_phone_does_not_scroll_sideways,
        ]:
            run(check, browser)
        run(without_scripts_it_can_be_read, browser, scripts=False)


if __name__ == "__main__":
    main()
