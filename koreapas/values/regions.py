"""Korea's provinces under their several names, and the districts that need a province to be told apart."""

from collections.abc import Sequence

_PROVINCES = """
서울 서울특별시 서울시 seoul; 부산 부산광역시 부산시 busan; 대구 대구광역시 대구시 daegu
인천 인천광역시 인천시 incheon; 광주 광주광역시 gwangju; 대전 대전광역시 대전시 daejeon
울산 울산광역시 울산시 ulsan; 세종 세종특별자치시 세종시 sejong; 경기 경기도 gyeonggi gyeonggi-do
강원 강원도 강원특별자치도 gangwon gangwon-do; 충북 충청북도 chungcheongbuk-do; 충남 충청남도 chungcheongnam-do
전북 전라북도 전북특별자치도 jeollabuk-do; 전남 전라남도 jeollanam-do; 경북 경상북도 gyeongsangbuk-do
경남 경상남도 gyeongsangnam-do; 제주 제주도 제주특별자치도 jeju jeju-do
"""
PROVINCE_OF = {name: line.split()[0] for line in _PROVINCES.replace(";", "\n").splitlines() for name in line.split()}
_CITIES = """
수원 성남 의정부 안양 부천 광명 평택 동두천 안산 고양 과천 구리 남양주 오산 시흥 군포 의왕 하남 용인 파주 이천 안성 김포
화성 양주 포천 여주 춘천 원주 강릉 동해 태백 속초 삼척 청주 충주 제천 천안 공주 보령 아산 서산 논산 계룡 당진 전주 군산
익산 정읍 남원 김제 목포 여수 순천 나주 광양 포항 경주 김천 안동 구미 영주 영천 상주 문경 경산 창원 진주 통영 사천 김해
밀양 거제 양산 서귀포
"""
_DISTRICTS = {
    "서울": """종로 중 용산 성동 광진 동대문 중랑 성북 강북 도봉 노원 은평 서대문 마포 양천
        강서 구로 금천 영등포 동작 관악 서초 강남 송파 강동""",
    "부산": "중 서 동 영도 부산진 동래 남 북 해운대 사하 금정 강서 연제 수영 사상 기장",
    "대구": "중 동 서 남 북 수성 달서 달성",
    "인천": "중 동 미추홀 연수 남동 부평 계양 서 강화 옹진",
    "광주": "동 서 남 북 광산",
    "대전": "동 중 서 유성 대덕",
    "울산": "중 남 동 북 울주",
}
SHARED_DISTRICTS = frozenset(["중구", "동구", "서구", "남구", "북구", "강서구", "고성군"])
DISTRICT_ENDINGS = ("시", "군", "구")


def is_region(name: str) -> bool:
    return name in PROVINCE_OF or (1 < len(name) < 7 and name.endswith((*DISTRICT_ENDINGS, "읍", "면", "동")))


def is_province_or_city(name: str) -> bool:
    return name in PROVINCE_OF or name.removesuffix("시") in _CITIES.split()


def city_of_districts(names: Sequence[str]) -> str | None:
    """The city whose districts those are: all of them, and no others."""
    stems = {name[:-1] for name in names if name.endswith(("구", "군"))}
    return next(
        (city for city, own in _DISTRICTS.items() if stems == {*own.split()} and not PROVINCE_OF.keys() & names), None
    )
