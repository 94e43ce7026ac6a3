"""Checks the review page of the services in review.rs, and prints each check that passes.

Usage: check_review.py CHROMIUM KEYED_URL KEYLESS_URL ID_AT_KEYLESS MARKUP
"""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import expect, sync_playwright

CHROMIUM, KEYED, KEYLESS, TARGET, MARKUP = sys.argv[1:]


def it_asks_for_a_key(page):
    page.goto(KEYED)
    page.fill("#key", "west-0123456789abcdef")
    page.click("#sign-in button")
    expect(page.locator("#trouble")).to_contain_text("no known API key")
    expect(page.locator("main")).to_be_hidden()
    page.fill("#key", "north-0123456789abcdef")
    page.click("#sign-in button")
    expect(page.locator("#waiting")).to_have_text("Waiting for review: 2")
    expect(page.locator("#rate")).to_contain_text("of 2 answers")
    expect(page.locator("#chart circle").first).to_be_visible()
    expect(page.locator("#drift")).to_contain_text("no calibration")


def markup_stays_text(page):
    expect(page.locator(".verdict").first).to_be_hidden()
    page.check("#show-verdicts")
    expect(page.locator(".verdict").first).to_be_visible()
    assert page.locator("#queue form").nth(1).inner_text().count(MARKUP) >= 7
    expect(page.locator("#queue img, #queue script")).to_have_count(0)
    assert page.evaluate("() => window.ran") is None


def a_person_marks_a_claim(page):
    page.fill("#reviewer", "审核人")
    first = page.locator("#queue form").first
    first.locator(".claim").nth(1).get_by_label("Not supported").check()
    expect(first.get_by_role("button", name="Save as sound")).to_be_disabled()
    first.get_by_role("button", name="Save as hallucinated").click()
    expect(page.locator("#waiting")).to_have_text("Waiting for review: 1")
    expect(page.locator("#queue form")).to_have_count(1)


def labels_download(page):
    with page.expect_download() as download:
        page.click("#export")
    rows = [json.loads(line) for line in download.value.path().read_bytes().splitlines()]
    assert [row["people"]["labelled_by"] for row in rows] == ["reviewer", "user"]


def it_speaks_chinese_and_fits_a_phone(page):
    page.set_viewport_size({"width": 375, "height": 700})
    page.click("#language")
    expect(page.locator("#waiting")).to_have_text("待审核：1")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 375


class OtherSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(f'<iframe src="{KEYLESS}/review"></iframe>'.encode())


def another_site_can_neither_label_nor_read_nor_frame(page):
    site = ThreadingHTTPServer(("127.0.0.1", 0), OtherSite)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    page.goto(f"http://127.0.0.1:{site.server_port}")
    expect(page.frame_locator("iframe").locator("#reviewer")).to_have_count(0)
    outcomes = page.evaluate(
        """async ([url, body]) => (await Promise.allSettled([
            fetch(`${url}/reviews`, {method: "POST", body, mode: "no-cors"}),
            fetch(`${url}/reviews`, {method: "POST", body, headers: {"content-type": "application/json"}}),
            fetch(`${url}/export`),
        ])).map((outcome) => outcome.status)""",
        [KEYLESS, json.dumps({"request_id": TARGET, "hallucinated": False})],
    )
    assert outcomes[1:] == ["rejected", "rejected"]


with sync_playwright() as playwright:
    expect.set_options(timeout=30_000)
    page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(locale="en-US")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    for check in [
        it_asks_for_a_key,
        markup_stays_text,
        a_person_marks_a_claim,
        labels_download,
        it_speaks_chinese_and_fits_a_phone,
        another_site_can_neither_label_nor_read_nor_frame,
    ]:
        check(page)
        assert not errors, errors
        print(check.__name__)
