"""A ledger of sales of any length, as CSV or xlsx, with questions on it and their SQL."""

import csv
import datetime
import random

HEADER = ["주문번호", "주문일", "지점", "담당자", "품목", "수량", "할인율", "매출액"]
BRANCHES = ["강남점", "판교점", "분당점", "일산점", "수원점", "인천점", "대전점", "대구점", "부산점", "광주점"]
GOODS = ["노트북", "모니터", "키보드", "마우스", "프린터", "책상", "의자", "책장", "복사지", "토너", "전화기", "선풍기"]
STAFF = [family + first + last for family in "김이박최정" for first in "민서지현예" for last in "준윤우아호진"]

# Each kind, as a question and its SQL for a number from 0 to 9.
QUESTIONS = {
    "a lookup": lambda n: (
        f"주문번호 A000{n}321의 매출액은?",
        f"SELECT 매출액 FROM sales WHERE 주문번호 = 'A000{n}321'",
    ),
    "a filtered sum": lambda n: (
        f"{BRANCHES[n]}의 매출액 합계는?",
        f"SELECT sum(매출액) FROM sales WHERE 지점 = '{BRANCHES[n]}'",
    ),
    "a group's top 3": lambda n: (
        f"{['매출액', '수량'][n % 2]} 합계가 가장 많은 {['담당자', '지점', '품목'][n % 3]} 3개는?",
        f"SELECT {['담당자', '지점', '품목'][n % 3]} FROM sales GROUP BY 1 "
        f"ORDER BY sum({['매출액', '수량'][n % 2]}) DESC LIMIT 3",
    ),
}


def sales(count):
    """Every order has its own code, and nearly every one its own amount."""
    rng, first = random.Random(0), datetime.date(2022, 1, 1)
    for number in range(count):
        day = first + datetime.timedelta(number * 1095 // count)
        who = rng.choice(BRANCHES), rng.choice(STAFF), rng.choice(GOODS)
        yield [
            f"A{number:07}",
            day,
            *who,
            rng.randint(1, 50),
            round(rng.random() / 4, 3),
            rng.randrange(1000, 9_000_000),
        ]


def write_csv(path, count):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(HEADER)
        writer.writerows(sales(count))


def write_xlsx(path, count, percent=False):
    """With `percent`, the discounts are unrounded under 0.0%, and the amounts under #,##0."""
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet, rng = workbook.add_worksheet(), random.Random(0)
        rate, amount = (workbook.add_format({"num_format": code}) for code in ("0.0%", "#,##0"))
        sheet.write_row(0, 0, HEADER)
        for row, cells in enumerate(sales(count), start=1):
            sheet.write_row(row, 0, cells)
            if percent:
                sheet.write(row, 6, rng.random() / 4, rate)
                sheet.write(row, 7, cells[7], amount)
