"""Corpora as they are found: each disguise of a phrase gives the phrase, and different phrases stay different."""

import html
import json
import unicodedata

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from paraphrasing import lookup, mine
from paraphrasing.mining.cleaning import clean_lines


def cleaned(*lines, lang="en"):
    return clean_lines(pl.Series(lines), lang).to_list()


def phrases(mined, lang):
    return dict(mined.phrases().filter(lang=lang)["text", "count"].rows())


@pytest.mark.parametrize(
    ("lang", "plain", "disguises"),
    [
        ("en", "Fine .", ["(SIGHS) Fine.", "(sighs) Fine.", "Fine. (DOOR SLAMS)", "Fine [sighs].", "[Anna] Fine."]),
        ("en", "Fine .", ["ANNA: Fine.", "- DR. LI: Fine.", "MAN 2: (SIGHS) Fine.", "(SIGHS) ANNA: Fine.", ">> Fine."]),
        ("en", "Fine .", [r"Fine.\h", r"{\i1}F{\i0}ine.", "<00:01:02.000>Fine.", "<c.red>Fine.</c>", "{y:i}Fine."]),
        (
            "en",
            "Nobody",
            ["<b>N</b>obody", '<font color="#ff0">No</font>body', "&lt;i&gt;Nobody&lt;/i&gt;", "<I>Nobody"],
        ),
        ("en", "It's", ["It&#39;s", "It&#x27;s", "It&rsquo;s", "It&amp;#39;s", "It &apos;s", "It´s", "It‚Äôs"]),
        ("en", "I'm ready .", ["Iâ€™m ready.", "I’m ready.", "IÃ¢â‚¬â„¢m ready.", "I 'm ready ."]),
        ("en", "Fine", ["*sighs* Fine", "Fine [door slams]", "\x1b[32mFine\x1b[0m", "(STAMMERS) Fine"]),
        ("en", "I've", ["I\x92ve", "I&#146;ve"]),
        ("en", "well-known", ["well @-@ known", "well-kno@@ wn", "well\u2011known"]),
        ("en", "don't", ["don &apos;t", "do n't", "don ' t", "don&apos;t"]),
        ("fr", "l'été", ["l&apos; été", "l'Ã©tÃ©", "l'&eacute;t&eacute;", "ÉLISE : l'été"]),
        ("ro", "Aștept țara", ["Aştept ţara"]),
        ("fa", "یک کتاب", ["يك كتاب", "ﯾﮏ ﮐﺘﺎﺏ"]),
        ("ar", "كتاب", ["کتاب"]),
        ("th", "น้ำ", ["น้ำ", "น\u0e49\u0e4d\u0e32", "น\u0e4d\u0e49\u0e32"]),
        ("lo", "ນ້ຳ", ["ນ້ຳ", "ນ\u0ec9\u0ecd\u0eb2"]),
    ],
)
def test_disguises_give_the_plain_phrase(lang, plain, disguises):
    assert cleaned(*disguises, lang=lang) == [plain] * len(disguises)


@given(st.text("abÉéñßдяمر你ệ한 '?", min_size=1, max_size=12))
def test_escaping_decomposing_and_styling_change_nothing(text):
    escaped = html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
    styled = f"<i>{text[:1]}</i>{text[1:]}"
    assert len(set(cleaned(text, escaped, unicodedata.normalize("NFD", text), styled))) == 1


@pytest.mark.parametrize(
    "different",
    [
        ("Press <Enter>.", "Press <Esc>."),
        ("Press [Enter].", "Press [Esc]."),
        ("Press <A>.", "Press <B>."),
        ("Call {name} now", "Call {number} now"),
        ("Press <Ctrl>+<C>", "Press <Ctrl>+<V>"),
        ("Price (USD)", "Price (EUR)"),
        ("x < 5", "x > 5"),
        ("x &lt; 5", "x &gt; 5"),
        ("x ≤ 5", "x ≥ 5"),
        ("a<b and c>d", "a<e and f>d"),
        ("It is 2*3", "It is 2^3"),
        ("It is 10²", "It is 102"),
        ("Learn C#", "Learn C"),
    ],
)
def test_different_phrases_stay_different(tmp_path, different):
    mined = mine([(text, "comme ça") for text in different] * 3, ["en", "fr"], tmp_path)
    assert list(phrases(mined, "en").values()) == [3, 3]


def test_turkish_capitals_fold_as_turkish_does(tmp_path):
    rows = [("Good", text) for text in ("İyi", "iyi", "iyi", "güzel", "güzel")]
    rows += [("Light", text) for text in ("Işık", "Işık", "ışık", "nur", "nur")]
    mined = mine(rows, ["en", "tr"], tmp_path)
    assert phrases(mined, "tr") == {"iyi": 3, "güzel": 2, "Işık": 3, "nur": 2}
    assert [lookup(mined, word)[0].phrase for word in ("İYİ", "ışık")] == ["iyi", "Işık"]


@pytest.mark.parametrize("method", ["coherent", "closure"])
@pytest.mark.parametrize(
    ("lang", "typed", "shown"),
    [
        ("ar", ["أين أنت؟", "أين أنت?", "؟أين أنت"], "أين أنت؟"),
        ("es", ["¿Dónde estás?", "Dónde estás?", "¿ Dónde estás ?"], "¿Dónde estás?"),
        ("zh", ["你在哪？", "你在哪?", "你在哪 ？"], "你在哪？"),
        ("el", ["Πού είσαι;", "Πού είσαι\u037e", "Πού είσαι?"], "Πού είσαι;"),
    ],
)
def test_phrases_have_their_own_punctuation(tmp_path, method, lang, typed, shown):
    rows = [(english, text) for english in ("Where are you?", "Where you at?") for text in typed]
    mined = mine(rows, ["en", lang], tmp_path, method)
    assert phrases(mined, lang) == {shown: 6}
    assert mined.thesaurus.entry("Where are you?", "en")["target"].to_list() == [shown]
    assert {lookup(mined, text)[0].phrase for text in typed} == {shown}
    blocked = mine(rows, ["en", lang], tmp_path, method, block=rows[:1], overwrite=True)
    assert "Where are you?" not in phrases(blocked, "en")


def test_mine_says_what_it_read_kept_and_dropped(cli, tmp_path):
    rows = ["en\tar", "ANNA: Yes, now.\tآنا: نعم، الآن", "Stop, 42.\tقف، 42", "(SIGHS)\t(تتنهد)", "Fine.\tحسنا، لا بأس"]
    (tmp_path / "films.tsv").write_text("\n".join(rows), "utf-8")
    options = ["--langs", "en", "ar", "--method", "closure"]
    result = cli("mine", tmp_path / "films.tsv", *options, "--out", tmp_path / "out")
    assert "Read 4 rows: kept 2, whole or in part, and dropped 2." in result.err
    report = json.loads((tmp_path / "out" / "report.json").read_bytes())
    assert report["dropped"]["punctuators differ"]["examples"] == [["Fine", "حسنا ، لا بأس"]]


def test_a_word_that_lost_a_letter_is_dropped_and_counted(tmp_path):
    mined = mine([("Coffee", "Café"), ("Coffee", "Caf\ufffd")] * 2, ["en", "fr"], tmp_path)
    assert (len(mined), mined.report["dropped"]["rogue word"]["count"]) == (0, 2)


def test_a_tmx_file_from_the_command_line(cli, tmp_path):
    unit = '<tu><tuv xml:lang="en-US"><seg>{}</seg></tuv><tuv xml:lang="ja"><seg>開けないで！</seg></tuv></tu>'
    units = [unit.format(text) for text in ('Do <g id="1">not</g> open!', "Keep<ph>&lt;br/&gt;</ph>shut!")] * 2
    memory = f'<?xml version="1.0" encoding="Shift_JIS"?><tmx><body>{"".join(units)}</body></tmx>'
    (tmp_path / "memory.tmx").write_bytes(memory.encode("shift_jis"))
    assert cli("mine", tmp_path / "memory.tmx", "--langs", "en", "ja", "--out", tmp_path / "out").status == 0
    found = json.loads((tmp_path / "out" / "paraphrases.jsonl").read_bytes())["phrases"]
    assert [phrase["text"] for phrase in found["en"] + found["ja"]] == ["Do not open!", "Keep shut!", "開けないで！"]
