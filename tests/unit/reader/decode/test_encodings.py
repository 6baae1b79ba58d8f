import pytest

from leastline.reader.decode.encodings import ENCODINGS, EncodingError, decode_text, get_code_page

# A language, its Windows code page, and two column names.
LANGUAGES = [
    ("ja-JP", "cp932", "時間", "温度(℃)"),
    ("ja", "cp932", "表①", "ﾃﾞｰﾀ"),
    ("zh-CN", "gbk", "时间", "浓度"),
    ("zh-Hans-HK", "gbk", "温度", "压力"),
    ("zh-TW", "cp950", "時間", "功率"),
    ("ko-KR", "cp949", "시간", "온도"),
    ("ru", "cp1251", "Время", "Сила, Н"),
    ("uk-UA", "cp1251", "Час", "Відстань"),
    ("pl-PL", "cp1250", "Prędkość", "Siła"),
    ("sr-Latn-RS", "cp1250", "Dužina", "Jačina"),
    ("el-GR", "cp1253", "Χρόνος", "Τάση"),
    ("tr-TR", "cp1254", "Sıcaklık", "Ağırlık"),
    ("he-IL", "cp1255", "זמן", "מרחק"),
    ("ar-EG", "cp1256", "الزمن", "المسافة"),
    ("lt-LT", "cp1257", "Masė", "Tūris"),
    ("th-TH", "cp874", "เวลา", "ระยะทาง"),
    ("de-DE", "cp1252", "Länge", "Größe"),
]


def make_csv(x_name, y_name, cell="4.5"):
    return f"{x_name};{y_name}\r\n1;2\r\n2;{cell}\r\n4;7\r\n"


@pytest.mark.parametrize(("language", "code_page", "x_name", "y_name"), LANGUAGES)
def test_unicode_and_code_page_of_language_are_decoded(language, code_page, x_name, y_name):
    text = make_csv(x_name, y_name)
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16", "utf-32"):
        assert decode_text(text.encode(encoding), "", language).text == text


@pytest.mark.parametrize("language", [language for language, *_ in LANGUAGES])
@pytest.mark.parametrize("name", ["µm", "°C", "é", "温度", "Сила"])
def test_utf_8_takes_precedence_over_code_page(language, name):
    for text in (make_csv(name, "v"), make_csv("t", name)):
        assert decode_text(text.encode(), "", language).text == text


@pytest.mark.parametrize("header", ["", "x,y\n", "Load (N),Length (mm)\n"])
@pytest.mark.parametrize("cell", ["−2.25", "1\u202f200", "2×10³"])
def test_single_non_ascii_character_identifies_utf_8(header, cell):
    text = f"{header}1,12.1\n2,14.2\n3.5,15.9\n4,1018.4\n6,{cell}\n"
    assert decode_text(text.encode(), "", "en").text == text


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "cp932"),
        ({"LANG": "ja_JP.UTF-8", "LC_ALL": "ru_RU.UTF-8"}, "cp1251"),
        ({"LANG": "sr_RS@latin", "LC_ALL": ""}, "cp1250"),
        ({"LC_ALL": "C"}, "cp1252"),
        # Python sets LC_CTYPE so itself, when the locale that LANG names is not installed.
        ({"LANG": "zh_TW.UTF-8", "LC_CTYPE": "C.UTF-8"}, "cp950"),
    ],
)
def test_code_page_defaults_to_process_locale(monkeypatch, variables, expected):
    for name in ("LC_ALL", "LC_CTYPE", "LANG"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert (get_code_page(""), get_code_page("ko")) == (expected, "cp949")


@pytest.mark.parametrize("codec", ENCODINGS)
def test_every_listed_encoding_can_be_named(codec):
    text = make_csv("t", "é°Дあ温θ".encode(codec, "ignore").decode(codec))
    assert decode_text(text.encode(codec), codec, "en").text == text


@pytest.mark.parametrize(
    ("name", "codec", "label"),
    [
        ("Shift_JIS", "cp932", "表①"),
        ("latin1", "cp1252", "€"),
        ("windows-1251", "cp1251", "Сила"),
        ("UTF-16", "utf-16", "Д"),
    ],
)
def test_encoding_aliases_are_accepted(name, codec, label):
    text = make_csv("t", label)
    assert decode_text(text.encode(codec), name, "en").text == text


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32"])
def test_byte_order_mark_overrides_encoding_option(codec):
    assert decode_text("1,é\n".encode(codec), "cp1251", "en") == ("1,é\n", True)


@pytest.mark.parametrize("name", ["klingon", "base64", "rot13", "a\0"])
def test_unknown_encoding_is_refused(name):
    with pytest.raises(EncodingError, match=r"There is no encoding .*--encoding"):
        decode_text(b"1,2\n2,4\n", name, "en")


def test_undecodable_bytes_name_the_encoding():
    data = make_csv("t", "v", "−4.5").encode("cp932")
    with pytest.raises(EncodingError, match=r"Windows-1252.*--encoding"):
        decode_text(data, "", "en")
    with pytest.raises(EncodingError, match=r"Line 3 is not text in Unicode \(UTF-8\)"):
        decode_text(data, "utf8", "en")


@pytest.mark.parametrize(
    ("name", "codec", "encoding_option", "is_certain"),
    [
        ("Länge", "cp1252", "", False),
        ("Länge", "utf-8", "cp1252", False),
        ("t", "utf-16-le", "", False),
        ("Länge", "utf-8", "", True),
        ("Länge", "utf-8-sig", "", True),
        ("Länge", "utf-16", "", True),
        ("t", "ascii", "", True),
    ],
)
def test_encoding_is_certain_only_for_unicode_and_ascii(name, codec, encoding_option, is_certain):
    data = make_csv(name, "v").encode(codec)
    assert decode_text(data, encoding_option, "de").is_encoding_certain is is_certain
