"""The page in a real browser, as a new user would try it."""

import shutil

import openpyxl
import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from tests.folders.files import MONTHS, write
from tests.web.serving import CSV, HOSTILE, serving

SCORES = """학교,이름,국어,영어
북산고,가온,90,80
북산고,나래,70,95
북산고,다솜,85,100
능남고,라온,60,75
능남고,마루,88,65
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("temporary")) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser, url):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(url) or faults.append(sent.url))
        page.goto(url)
        expect(page.locator("#choose")).to_have_text("파일 고르기")
        yield page
        assert faults == []


def send(page, content, name="표.csv"):
    buffer = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": buffer})


def upload(page, content, name="표.csv"):
    send(page, content, name)
    expect(page.locator("#table")).to_contain_text(name)
    expect(page.locator("#rows [role=row]").first).to_be_attached()


def ask(page, question):
    """Its turn."""
    count = page.locator("#turns article").count()
    page.fill("#question", question)
    page.press("#question", "Enter")
    return page.locator(f"#turn-{count}")


def answers(page, question, headline):
    expect((turn := ask(page, question)).locator(".headline")).to_have_text(headline)
    return turn


def test_an_answers_cell_is_marked_at_its_address_and_text_stays_text(page):
    upload(page, CSV)
    expect(answers(page, "포도 가격은 얼마?", "35원")).to_contain_text("포도 / 가격(원) (B4)")
    expect(page.locator("#rows [role=row]:has(.marked) > *")).to_have_text(["4", "포도", "35", "청송"])
    expect(page.locator("#head [role=columnheader]").nth(1)).to_have_text("B · 숫자 · 원가격(원)")
    answers(page, "수박 산지는?", HOSTILE)
    assert page.locator("main img").count() == 0


def test_each_suggestion_for_an_example_is_answered_and_a_trend_is_drawn(page):
    page.get_by_role("button", name="sales.xlsx").click()
    expect(page.locator("#suggestions button").nth(2)).to_be_visible()
    for count, suggested in enumerate(page.locator("#suggestions button").all(), start=1):
        suggested.click()
        expect(page.locator("#turns .answered")).to_have_count(count)
    expect(page.locator("#turns img.chart").first).to_have_js_property("complete", True)
    expect(page.locator("#turns img.chart").first).not_to_have_js_property("naturalWidth", 0)


def test_enter_goes_on_with_the_conversation_but_not_while_hangul_is_composed(page):
    upload(page, SCORES)
    answers(page, "북산고의 국어 합계는?", str(90 + 70 + 85))
    keys = page.context.new_cdp_session(page)
    page.fill("#question", "그럼 영어 합계")
    keys.send("Input.imeSetComposition", {"text": "는", "selectionStart": 1, "selectionEnd": 1})
    keys.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229})
    keys.send("Input.insertText", {"text": "는"})
    expect(page.locator("#question")).to_have_value("그럼 영어 합계는")
    page.press("#question", "Enter")
    expect(page.locator("#turn-1 .headline")).to_have_text(str(80 + 95 + 100))
    page.click("#afresh")
    answers(page, "영어 합계는?", str(80 + 95 + 100 + 75 + 65))


def test_a_chip_is_changed_or_removed_and_a_follow_up_goes_on_from_that(page):
    upload(page, SCORES)
    answers(page, "북산고의 국어 합계는?", "245").get_by_label("학교 =", exact=True).select_option("능남고")
    expect(page.locator("#turn-1 .headline")).to_have_text(str(60 + 88))
    answers(page, "그럼 영어는?", str(75 + 65)).get_by_label("statistic").select_option("평균")
    expect(page.locator("#turn-3 .headline")).to_have_text("70")
    page.locator("#turn-3").get_by_role("button", name="조건 빼기").click()
    expect(page.locator("#turn-4 .headline")).to_have_text(str((80 + 95 + 100 + 75 + 65) // 5))


def test_a_refusal_underlines_its_word_shows_no_answer_and_offers_columns(page):
    upload(page, SCORES)
    turn = ask(page, "가온의 수학 점수는?")
    expect(turn.locator("u").first).to_have_text("수학")
    assert not any(text in turn.inner_text() for text in ("확신도", "90", "80"))
    turn.get_by_role("button", name="영어").first.click()
    expect(page.locator("#turn-1 .headline")).to_have_text("80")


def test_of_two_tables_that_fit_one_can_be_chosen(page):
    tables = "".join(
        f"<table><tr><th>지점<th>매출<th>{more}<tr><td>가람<td>{n}<td>1<tr><td>나루<td>5<td>2</table>"
        for n, more in ((30, "면적"), (70, "직원"))
    )
    upload(page, tables, "보고.html")
    turn = ask(page, "가람 매출은?")
    turn.get_by_role("button", name="2번째 표").click()
    expect(page.locator("#turn-1 .headline")).to_have_text("70")


def test_a_corrected_header_holds_for_its_table_alone(page):
    upload(page, "품목,수량\n이름,개수\n사과,820\n배,898\n", "첫째.csv")
    page.select_option("#header-rows", "2")
    expect(page.locator("#size")).to_have_text("2행 2열")
    upload(page, "품목,수량\n사과,820\n배,800\n감,98\n", "둘째.csv")
    expect(page.locator("#header-rows")).to_have_value("")
    answers(page, "수량 합계는?", "1,718")


def test_a_rows_role_can_be_corrected_either_way(page):
    upload(page, "품목,수량\n사과,10\n배,20\n감,7\n합계,37\n")
    expect(page.locator("#rows .total .number")).to_have_text("합계 5")
    page.get_by_title("3행을 합계 행으로").click()
    expect(page.locator("#rows .total")).to_have_count(2)
    answers(page, "수량 평균은?", str((10 + 7) / 2))
    page.get_by_title("3행을 자료 행으로").click()
    expect(page.locator("#rows .total")).to_have_count(1)
    answers(page, "수량 평균은?", "12.3333")


def test_a_long_table_scrolls_to_its_end_and_every_summed_cell_is_marked(page):
    upload(page, "지역,금액\n" + "".join(f"{'동부' if row < 99_894 else '서부'},{row % 7}\n" for row in range(100_000)))
    turn = answers(page, "서부 금액 합계는?", str(sum(row % 7 for row in range(99_894, 100_000))))
    expect(turn).to_contain_text("B99896부터 106칸")
    expect(page.locator("#rows .marked").first).to_be_in_viewport()
    page.locator("#grid").press("End")
    expect(page.locator("#rows [role=row]:has(.marked) .number").last).to_have_text("100001")
    assert page.locator("#rows [role=row]").count() < 100


def test_all_of_a_documents_tables_are_listed_and_an_untitled_one_is_named_from_1(page):
    others = "".join(f"<table><tr><th>이름<th>항목{n}<tr><td>가<td>{n}<tr><td>나<td>0</table>" for n in range(77))
    upload(page, f"{others}<table><tr><th>과일<th>가격<tr><td>사과<td>12<tr><td>포도<td>35</table>", "글.html")
    expect(page.locator("#table option")).to_have_count(78)
    expect(answers(page, "포도 가격은?", "35")).to_contain_text("글.html · 78번째 표 (과일, 가격)")
    expect(page.locator("#table")).to_have_value("77")


def test_a_question_waits_for_its_file_and_for_the_network(page):
    held = []
    page.route("**/page/files*", lambda route: held.append(route))
    send(page, SCORES)
    turn = ask(page, "나래의 영어는?")
    expect(page.locator("#waiting")).to_contain_text("파일을 읽고 있습니다")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(turn.locator(".headline")).to_have_text("95")
    page.context.set_offline(True)
    turn = ask(page, "다솜은?")
    expect(page.locator("#notice")).to_contain_text("서버에 연결할 수 없습니다")
    page.context.set_offline(False)
    expect(turn.locator(".headline")).to_have_text("100")


def test_a_reload_and_another_language_keep_the_work_and_an_expired_upload_says_so(page, url):
    upload(page, SCORES)
    answers(page, "북산고의 국어 합계는?", "245")
    page.fill("#question", "그럼 영어")
    page.reload()
    page.click("#language")
    expect(page.locator("#turn-0 .source")).to_contain_text("3 cells from C2")
    expect(page.locator("#question")).to_have_value("그럼 영어")
    answers(page, "그럼 영어는?", "275")
    secret = page.evaluate("sessionStorage.getItem('workspace')")
    requests.delete(f"{url}/page/workspace", headers={"X-Workspace": secret}, timeout=60)
    ask(page, "능남고는?")
    expect(page.locator("#notice")).to_contain_text("has expired")
    expect(page.locator("#choose")).to_be_visible()


def test_the_cause_of_an_error_is_in_korean(page):
    send(page, b"PK\x03\x04", "표.xlsx")
    expect(page.locator("#notice")).to_contain_text("표.xlsx")
    assert not any(
        map(str.isascii, filter(str.isalpha, page.inner_text("#notice").replace("xlsx", "").replace("Excel", "")))
    )


def test_a_folder_is_asked_as_one_and_the_conversation_downloads(page, tmp_path):
    page.set_input_files("#folder", write(tmp_path / "자료", MONTHS | {"메모.md": b"", "사진.heic": b"x"}))
    expect(page.locator("#table")).to_contain_text("매출_2024년3월.csv")
    answers(page, "가람점 매출 합계", "340")
    page.click("#download summary")
    with page.expect_download() as download:
        page.get_by_role("button", name="Excel").click()
    download.value.save_as(tmp_path / "답.xlsx")
    assert openpyxl.load_workbook(tmp_path / "답.xlsx").worksheets[0]["B2"].value == "340"


def test_it_works_by_keyboard_at_a_phones_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.get_by_role("button", name="plan.hwpx")).to_be_visible()
    for _ in range(4):  # the language, files, a folder, and the first example
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.keyboard.insert_text("여름 음악축제 집행액은?")
    page.keyboard.press("Enter")
    expect(page.locator("#turn-0 .headline")).to_have_text("641,200 천 원")
    page.locator("#turn-0 .link").press("Enter")
    expect(page.locator("#rows .marked")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_beyond_loopback_every_request_needs_the_printed_token(browser, tmp_path):
    with serving(tmp_path, "--host", "0.0.0.0") as printed, browser.new_context() as context:
        printed = printed.replace("0.0.0.0", "127.0.0.1")
        url, token = printed.split("/?token=")
        offered = [{}, {"Authorization": f"Bearer {token}x"}, {"Authorization": f"Bearer {token}"}]
        assert [requests.get(url, headers=one, timeout=60).status_code for one in offered] == [401, 401, 200]
        (page := context.new_page()).goto(printed)
        expect(page.locator("#choose")).to_have_text("파일 고르기")
        upload(page, CSV)
        assert token not in page.url
