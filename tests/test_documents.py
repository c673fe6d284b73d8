"""A document comes back with its prose reworded, and all else as it was."""

import random
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from paraphrasing import InputError, Paraphraser, generate_document
from paraphrasing.rewriting import documents
from paraphrasing.rewriting.documents import Document
from paraphrasing.rewriting.proposers import FunctionProposer, checks_for


def perhaps(text):
    return f"Perhaps {text[0].lower()}{text[1:]}" if text[1:2].islower() else f"Perhaps {text}"


def reworded(text, propose=lambda text: [perhaps(text)], markdown=True):
    document = Document(text, markdown)
    return document.reworded(propose(source.text) for source in document.sources)[0]


def asked(text, markdown=True):
    return [source.text for source in Document(text, markdown).sources]


def skeleton(text):
    """The tags of each line of HTML, with all the code: a check that shares nothing with the product's own."""
    html = MarkdownIt("commonmark", {"breaks": False}).enable(["table", "strikethrough"]).render(text)
    blocks = re.split(r"(?=</?(?:p|li|h\d|td|th|pre|ul|ol|blockquote)\b)", html)
    return [sorted(re.findall(r"<code.*?</code>|<[^<>]*>", block, re.DOTALL)) for block in blocks]


NOT_PROSE = [
    "# It is a heading.",
    "It is underlined.\n===",
    "```py\nIt is code.\n\n# It is *not* prose.\n```",
    "~~~\nIt is code.\n```\nIt is still code.\n~~~",
    "<!-- -->\n\n    It is indented code.",
    "| It is a cell. | So is this. |\n|---|:-:|\n| It is *long*. | `a\\|b` |",
    "It is a cell. | So is this.\n--- | ---\nIt is too. | It is.",
    "> It is quoted.\nIt is quoted lazily.\n>\n> - It is a quoted item.",
    '<div class="a">\nIt is in HTML.\n</div>',
    "<!--\nIt is a comment.\n\nIt goes on.\n-->",
    "<blockquote>\n\nIt is quoted.\n\n</blockquote>",
    '[ref]: https://example.org/a_b "It is a title."',
    "[^1]: Kim and Li wrote it. It came out in 2011.",
    "$$\na = b.\n\nc = d e.\n$$",
    "{% highlight sh %}\n\nIt is code.\n\n{% endhighlight %}",
    "![It is a picture.](a.png)",
    "[It is all one link. It has two sentences.](a.md)",
    '"It is all quoted. It has two sentences."',
    "Ada Lovelace\n12 Mill Lane\nLeeds",
    "Name     Use\nsaw      It cuts the wood.",
    "* * *",
    "*[HTML]: It is a markup language.",
    "```sql\n-- \n\\begin{x} $$\n```",
]


@pytest.mark.parametrize("block", NOT_PROSE)
def test_what_is_not_prose_stays(block):
    assert (
        reworded(f"It is first.\n\n{block}\n\nIt is last.") == f"Perhaps it is first.\n\n{block}\n\nPerhaps it is last."
    )


@pytest.mark.parametrize("front", ["---\nabout: It is short.\n\nmore: It is long.\n---", '+++\na = "It is."\n+++'])
@pytest.mark.parametrize("start", ["", "\ufeff", "\n"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_front_matter_marks_and_line_endings_stay(front, start, ending):
    text = f"{start}{front}\n- It is late.  \n\n\n".replace("\n", ending)
    assert reworded(text) == text.replace("It is late", "Perhaps it is late")


@pytest.mark.parametrize(
    "markup",
    [
        "*very*",
        "_very_",
        "**very**",
        "***very***",
        "**very *very* much**",
        "**run `make` and**",
        "un**believ**ably",
        "[the guide](a_(b).md 'A title. Two.')",
        "[the *new* guide][ref]",
        "[ref]",
        "[`a.b`](a.md)",
        "[![badge](b.svg)](c.md)",
        "<https://example.org/a>",
        "https://example.org/*a*/b_c",
        "`a. B`",
        "`` a ` b ``",
        "`list`s",
        "<kbd>Ctrl. C</kbd>",
        "<em>very</em>",
        "~~not~~",
        "AT&amp;T",
        "10&nbsp;kg",
        "\\*very\\*",
        "$a_1 * b_1$",
        "proven[^1]",
        "{{ page.title }}",
        ":tada:",
    ],
)
def test_markup_moves_with_its_words(markup):
    def turn(text):
        return [re.sub(r"It is (.*) today\.", r"Today we find it \1 indeed.", text)]

    text = f"It is {markup} today.\n\n[ref]: r.md\n"
    assert reworded(text, turn) == f"Today we find it {markup} indeed.\n\n[ref]: r.md\n"


def test_the_model_reads_the_words_of_links_and_emphasis():
    assert asked("Do **not** open [the box](b.md) or `rm`.") == ["Do not open the box or X1."]


@pytest.mark.parametrize(
    "bad",
    [
        "# Open the box now.",
        "- Open the box now.",
        "1) Open the box now.",
        "> Open the box now.",
        "Open the box *now*.",
        "Open the box | now.",
        "Open the box <now>.",
        "Open the box &amp; go.",
        "Open the box.\n\nDo it now.",
        "Open the box now",
        "Open the box now:",
        'Open the box "now.',
        "Open the crate now.",
        "Open the box, the box!",
        "Open the box with X1.",
        "",
    ],
)
def test_a_candidate_that_would_do_harm_gives_way_to_the_next(bad):
    text = "Unlock *the box* now. It is late.\n"
    assert reworded(text, lambda _: [bad] if "box" in _ else []) == text
    assert reworded(text, lambda _: [bad, "Open the box."] if "box" in _ else []) == "Open *the box*. It is late.\n"


def test_a_paragraph_stays_if_its_new_sentence_pairs_up_with_another():
    text = "Take 2 * 3 here. It is b* there."
    assert reworded(text, lambda _: ["Take 2 *3 here."] if "2" in _ else []) == text


@pytest.mark.parametrize("markdown", [True, False])
@pytest.mark.parametrize(
    "letter",
    [
        "Hi Sam,\n\n{}\n\nBest,\nAda",
        "Hi Sam,\n{}\nBest,\nAda\n",
        "Hello there!\n\n{}\n\nThank you so much!\n\nAda Lovelace\nI work on Mondays.\n",
        "Dear Dr. Li and Ms. Roy:\n\n{}\n\nYours sincerely,\n\nAda Lovelace, Ph.D.\nAcme Inc.\n",
        "Sam,\n{}\n\nWith love from all,\nAda\n",
        "Good morning, team.\n\n{}\n\nThanks, Ada\n\nSent from my phone.",
        "Hello everybody!\n\n{}\n\nLots of love!\nMum\n",
        "Dear hiring manager,\n{}\n\nThanks and best regards.\nAda\n",
        "Dear Mr. van der Berg:\n\n{}\n\nHave a nice day!\n-Ada\n",
        "hi sam\n{}\n",
        "Hey Sam, {}\n\ncheers,\nada\n",
        "Subject: Are we on?\n\nTo whom it may concern:\n\n{}\n\n-- \nAda\n\nThis mail is private.",
        "{}\n\nOn Monday at 9, Sam wrote:\n> Is it here?\n",
        "{}\n\n-----Original Message-----\n\nIs it here?\n",
    ],
)
def test_greetings_and_signatures_stay(letter, markdown):
    assert reworded(letter.format("It is late."), markdown=markdown) == letter.format("Perhaps it is late.")


@pytest.mark.parametrize(
    "sentence",
    [
        "Ask the Dept. head on ext. 12.",
        "Add 2 tbsp. oil.",
        "See Fig. 3 first.",
        "Mix 4 fl. oz. milk with 1 pkg. yeast, e.g. the dry kind.",
        "Read Art. 5, Eq. (2) and pp. 3-4.",
        'Cut a 6" pipe.',
        'She said, "It is done.',
        "Lift 10\u00a0kg for Mr.\u00a0Li.",
    ],
)
def test_a_sentence_is_not_cut_at_an_abbreviation_or_a_stray_mark(sentence):
    assert asked(f'{sentence} He said "no". We left.') == [sentence, 'He said "no".', "We left."]


def test_a_wrapped_sentence_is_no_greeting():
    assert asked("Hello world programs are short\nand print a line.") == [
        "Hello world programs are short and print a line."
    ]


def test_what_is_shown_in_code_opens_nothing():
    assert asked("Type `\\begin{a}` or `<blockquote>`.\n\nIt is late.") == ["Type X1 or X2.", "It is late."]


def test_a_citation_is_kept():
    assert (
        reworded("Kim et al. [2011] agree.", lambda text: [text.replace("agree", "concur")])
        == "Kim et al. [2011] concur."
    )


def test_a_quotation_over_paragraphs_stays():
    assert asked('She rose. "Go now. It is late.\n\n"It is dark too."\n\nWe went.') == ["She rose.", "We went."]


def test_plain_text_may_indent_its_paragraphs():
    text = "    It is late and\nwe are tired.\n\n\tIt is dark.\n\n    for row in rows:\n        print(row)\n"
    assert asked(text, markdown=False) == ["It is late and we are tired.", "It is dark."]
    assert asked("• It is late.\n• Bring a warm coat\n(a) It is dark.", False) == [
        "It is late.",
        "Bring a warm coat",
        "It is dark.",
    ]


def test_wrapped_lines_are_filled_again_from_the_first_change():
    text = """\
1. The first sentence is long enough to be left
   alone.  The second one goes on for a while in
   Oslo with `a b c` in it.\\
   It stays.

The third sentence nearly fills up its one line.
"""
    assert (
        reworded(text, lambda text: [f"As we see it, t{text[1:]}"] if "second" in text or "third" in text else [])
        == """\
1. The first sentence is long enough to be left
   alone.  As we see it, the second one goes on
   for a while in Oslo with `a b c` in it.\\
   It stays.

As we see it, the third sentence nearly fills up
its one line.
"""
    )


def test_a_sentence_to_a_line_stays_so():
    text = "This sentence has a long line all to itself.\nThis one has too.\nThis is the last.\n"
    assert reworded(text) == text.replace("This", "Perhaps this")


WORDS = [
    "one",
    "two",
    "three",
    "four",
    "Oslo",
    "-",
    "1.",
    "#",
    ">",
    "=",
    "*",
    "_",
    "`",
    '"',
    "[",
    "a.",
    "\\",
    "|",
    "é",
    "😀",
]
WORDS += [
    "*five*",
    "**six ten**",
    "`a b`",
    "[seven eight](u 'a b')",
    "[ref]",
    "<b>",
    "</b>",
    "&lt;",
    "nine[^1]",
    "*x",
    "y*",
]


def made_up(chance):
    """A document of untidy paragraphs, and the blocks in it that are not prose."""
    blocks, kept = [], []
    for _ in range(chance.randint(1, 3)):
        opening = chance.choice(["", "", "- ", "1. ", "- [x] ", "- a\n  - "])
        indent = " " * len(opening.split("\n")[-1])
        spaces = [" "] * 12 + ["  ", f"\n{indent}", f"\n{indent}", f"  \n{indent}"]
        words = []
        for _ in range(chance.randint(1, 3)):
            words += ["We", *chance.choices(WORDS[:5] * 12 + WORDS, k=chance.randint(1, 12)), "go."]
        kept.append(chance.choice(NOT_PROSE))
        blocks += [opening + "".join(word + chance.choice(spaces) for word in words).rstrip(), "# H", kept[-1]]
    ending = chance.choice(["\n", "\r\n"])
    return "\n\n".join(blocks).replace("\n", ending), [block.replace("\n", ending) for block in kept]


def careless(seed):
    """Candidates with their words shuffled, and some markup thrown in."""
    chance = random.Random(seed)

    def propose(text):
        for extra in (chance.choice(WORDS), "perhaps", "perhaps"):
            *words, last = text.split(" ")
            yield " ".join([*chance.sample([*words, extra], len(words) + 1), last])

    return propose


def test_any_document_keeps_its_structure_whatever_is_proposed():
    changed = 0
    for seed in range(100):
        text, kept = made_up(random.Random(seed))
        assert reworded(text, lambda _: []) == text
        result = reworded(text, careless(seed))
        assert skeleton(result) == skeleton(text), seed
        assert [block for block in kept if block not in result] == [], seed
        assert set(re.findall(r"\r?\n", result)) == set(re.findall(r"\r?\n", text)), seed
        changed += result.count("perhaps")
    assert changed > 100


def test_the_readme_keeps_its_structure():
    text = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
    for propose in (lambda text: [perhaps(text)], careless(0)):
        result = reworded(text, propose)
        assert result.lower().count("perhaps") >= 10
        assert skeleton(result) == skeleton(text)
        fixed = [line for line in text.splitlines() if line.startswith(("#", "|", "    ", "<!--", "paraphrasing "))]
        assert set(fixed) <= set(result.splitlines())


def guarded(function):
    """A paraphraser with all the guards for English, but no critic."""
    proposer = FunctionProposer(lambda texts: [function(text) for text in texts])
    proposer.checks = checks_for("en")._replace(critic="")
    return Paraphraser(proposer)


@pytest.fixture
def stand_in(monkeypatch):
    monkeypatch.setattr(documents, "loaded", lambda *_: guarded(lambda text: [perhaps(text)]))


@pytest.mark.parametrize(
    "sentence",
    ["Ask the Dept. head on ext. 12.", "Add 2 tbsp. oil.", "See Fig. 3.", 'Cut a 6" pipe.', "Lift 10\u00a0kg now."],
)
def test_abbreviations_and_stray_marks_reach_the_model_whole_and_come_back(sentence):
    def careless_first(text):
        text = perhaps(" ".join(text.split()))
        return [text.replace('"', "").replace("10 kg", "10kg"), text]

    assert guarded(careless_first)(f"{sentence} It is late.", 1) == [f"{perhaps(sentence)} Perhaps it is late."]


def test_a_quotation_stays_word_for_word_with_a_model_that_has_no_guard_for_it():
    paraphraser = guarded(lambda text: ['She said "no way".', 'Her word was "never".'])
    paraphraser.proposer.checks = paraphraser.proposer.checks._replace(guards=())
    assert generate_document('She said "never".', model=paraphraser) == 'Her word was "never".'


@pytest.mark.parametrize(
    ("document", "wrong", "right"),
    [
        ("Make a copy of your files.", "I'd like a copy of your files.", "Copy your files."),
        ("Make a copy of the files.", "Can you copy the files?", "You should copy the files."),
        ("- Make a copy of the files", "Could you copy the files?", "Copy the files"),
        ("We pay for the postage.", "The postage is paid for.", "The postage is on us."),
        ("The backup runs at night.", "Your backup runs nightly.", "The backup runs nightly."),
        ("Is the shop open today?", "Say if the shop is open today.", "Does the shop open today?"),
    ],
)
def test_a_sentence_keeps_its_voice(cli, monkeypatch, document, wrong, right):
    paraphraser = guarded(lambda _: [wrong, right])
    monkeypatch.setattr(documents, "loaded", lambda *_: paraphraser)
    result = cli("generate", "--document", "-", "--explain", stdin=document)
    assert result.out.removeprefix("- ") == right
    assert re.search(rf"{wrong[:-1]}.?  \[voice\]", result.err) and f"{right}  [chosen]" in result.err
    assert len(paraphraser(document)) == 2  # a text that is no document may change it


def test_voice_is_not_checked_in_another_language():
    paraphraser = Paraphraser(lambda texts: [["Copia i file."] for _ in texts], language="it")
    assert generate_document("Copia ogni file.", model=paraphraser) == "Copia i file."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_keeps_its_encoding(cli, stand_in, tmp_path, encoding):
    text = "# Café\r\n\r\nThe café is *now* open.\r\n\r\nJe ne peux pas venir demain matin.\r\n"
    (tmp_path / "in.md").write_bytes(text.encode(encoding))
    named = ["--encoding", encoding.removesuffix("-sig")]
    result = cli("generate", "--document", tmp_path / "in.md", "--out", tmp_path / "out.md", *named)
    assert (result.status, result.out) == (0, "")
    assert "Reworded 1 of 2 sentences (another language: 1)." in result.err
    assert (tmp_path / "out.md").read_bytes() == text.replace("The", "Perhaps the").encode(encoding)


def test_a_document_is_piped_through(cli, stand_in):
    assert cli("generate", "--document", "-", stdin="- It is late.\r\n").out == "- Perhaps it is late.\r\n"
    assert cli("generate", "--document", "-", stdin="").status == 0


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.md", b"It is.", ["-n", 3], "takes no -n"),
        ("a.md", b"It is.", ["It is."], "either texts"),
        ("a.html", b"<p>It is.</p>", [], "Save it as .md or .txt"),
        ("a.md", b"It is.\n\xff", [], "line 2: this is not utf-8"),
        ("a.txt", "It is.".encode("utf-16-le"), [], "--encoding utf-16-le"),
        ("a.md", b"It is. " * 800_000, [], "over 5,000,000 characters"),
    ],
    ids=["n", "texts", "suffix", "bytes", "nul", "length"],
)
def test_what_cannot_be_done_is_refused(cli, stand_in, tmp_path, name, content, options, message):
    (tmp_path / name).write_bytes(content)
    result = cli("generate", "--document", tmp_path / name, *options)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_stopped_document_goes_on_and_is_never_its_own_out(tmp_path):
    seen, stops = [], {20}

    def propose(text):
        if len(seen) in stops:
            stops.clear()
            raise KeyboardInterrupt
        seen.append(text)
        return [perhaps(text)]

    source, out = tmp_path / "in.txt", tmp_path / "out.txt"
    source.write_text("".join(f"\tThe room has {number} seats.\n\n" for number in range(24)))
    with pytest.raises(KeyboardInterrupt):
        generate_document(source, out, model=guarded(propose))
    text = generate_document(source, out, model=guarded(propose))
    assert text == out.read_text() == source.read_text().replace("The", "Perhaps the")
    assert len(seen) == 20 + 8
    with pytest.raises(InputError, match="is being read"):
        generate_document(source, source, model=guarded(propose), overwrite=True)
