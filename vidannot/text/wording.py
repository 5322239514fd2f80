"""Whether a line of text reads like a person's name. `docs/text.md` gives the weights."""

import re

from vidannot.text.lexicon import VENUES, lexicon
from vidannot.text.lines import Caption, letters

SHAPE, GIVEN_NAME, SURNAME, TITLE, JOB = 0.3, 0.6, 0.3, 0.6, 0.7
"""What each sign adds to a caption's weight."""
_TITLES = "dr prof mr mrs ms miss sir dame lord lady rev sen rep gov gen sgt lt col capt cllr hon"
_PARTICLES = "al bin bint da das de del della den der di dos du el ibn la le ter van von y"
_SEPARATOR = re.compile(r"\s*[,|·•–—:：，｜/(（]\s*|\s+-\s+")
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*\.?")
_UNSPACED = re.compile(
    r"[\u3400-\u9fff\uac00-\ud7af]{2,4}|[\u3400-\u9fff]{1,3} [\u3400-\u9fff]{1,3}"
)
_SPEECH = re.compile(
    r"(?i:\b(you|your|we|our|my|he|she|they|is|are|was|were|has|have|will|says?|said)\b)|\bI\b|[?!]"
)
_CREDIT = re.compile(
    r"\b(by|vote|elect|courtesy|credits?|source|starring|featuring|feat|presents|reporting|"
    r"reports?|voice of|(tele)?phone|in memory|remembering|coming up|next|tonight|follow|call|"
    r"subscribe|wanted|missing|sponsored)\b|^(with|photo|video|camera|music)\b(?! [a-z]+$)|"
    r"^(reporter|editor|producer)\s*:|[©記记]|攝影|摄影",
    re.IGNORECASE,
)


def is_credit(text: str) -> bool:
    """Whether it introduces someone who need not be in the picture."""
    return bool(_CREDIT.search(text))


def is_label(text: str) -> bool:
    """Whether it could say where someone is from, unlike a sentence or an address."""
    return not text[0].islower() and not (_SPEECH.search(text) or re.search(r"\w\.[a-z]|@", text))


def is_job(text: str) -> bool:
    words, jobs = re.findall(r"\w+", text.replace("-", " ")), lexicon().jobs
    # Chinese, Japanese and Korean put no space before the noun that ends a job.
    endings = (word[-n:] for word in words if _UNSPACED.match(word[-2:]) for n in (2, 3))
    is_short = len(words) <= 10 and not _SPEECH.search(text)
    return is_short and not jobs.isdisjoint(map(letters, [*words, *endings]))


def name_in(text: str) -> Caption | None:
    """The name that a line is, or that it pairs with a role."""
    first, *rest = _SEPARATOR.split(text.strip('"“”'), maxsplit=1)
    if not rest or not letters(rest[0]):
        return _name(first)
    second = rest[0].replace(")", "").replace("）", "").strip()
    is_quote = text[len(first) :].lstrip().startswith((":", "："))
    for name, role in ((first, second), (second, first)):
        if not (found := _name(name)) or (name is first and is_quote):
            continue
        if is_credit(text):
            return found.replace(weight=0)
        if is_job(role) and (" " in name or is_label(role)):
            return found.replace(role=role, has_job=True, weight=found.weight + JOB)
        if name is first and " " in name and len(role.split()) <= 4 and is_label(role):
            return found.replace(role=role)
    return None


def _name(text: str) -> Caption | None:
    known = lexicon()
    if _UNSPACED.fullmatch(text):
        has_surname = not known.surnames.isdisjoint(letters(text[:n]) for n in (1, 2))
        is_other = is_job(text) or letters(text) in known.places
        return None if is_other else Caption(name=text, weight=SHAPE + SURNAME * has_surname)
    words = _spaced(text).split()
    if not words or not all(map(_WORD.fullmatch, words)):
        return None
    # An office that is spelt out is a role. A short title stays, as people are called by it.
    offices = [
        n + 1
        for n, key in enumerate(map(letters, words[:-2]))
        if key in known.jobs and key not in known.given_names and key not in _TITLES.split()
    ]
    role, words = words[: max(offices, default=0)], words[max(offices, default=0) :]
    has_title = letters(words[0]) in _TITLES.split()
    parts = [word for word in words[has_title:] if word.lower() not in _PARTICLES.split()]
    weight = _weight(parts) if all(word[0].isupper() for word in [*role[:1], *parts]) else 0
    if not weight or len(role) > 3 or (letters(text) in known.places and parts[1:]):
        return None
    weight += TITLE * bool(has_title or role)
    if text.isalpha():  # It is one word, or a guess at two.
        weight = min(weight, SHAPE)
    name = " ".join(map(_cased, words) if text.isupper() else words)
    weight *= not is_credit(text)
    return Caption(name=name, role=" ".join(role) or None, has_job=bool(role), weight=weight)


def _spaced(text: str) -> str:
    """OCR drops spaces: after a full stop, and between a given name and a surname in capitals."""
    known, key = lexicon(), letters(text)
    is_known = (
        _is_word(key) or key in known.given_names or key in known.surnames or key in known.places
    )
    if text.isalpha() and text.isupper() and not is_known:
        splits = [n for n in range(3, len(text) - 3) if letters(text[:n]) in known.given_names]
        for n in sorted(splits, key=lambda n: (letters(text[n:]) in known.surnames, n))[-1:]:
            return f"{text[:n]} {text[n:]}"
    return re.sub(r"(?<=\w\.)(?=\w\w)", " ", text)


def _weight(words: list[str]) -> float:
    """Nothing if a word is a common one that is no name."""
    known = lexicon()
    keys = [letters(word) for word in words if len(letters(word)) > 1]
    is_sentence = any(word.endswith(".") and len(word) > 3 for word in words)
    if not keys or len(keys) > 4 or is_sentence or re.search(r"['’][sS]\b", " ".join(words)):
        return 0
    is_given = letters(words[0].split("-")[0]) in known.given_names
    if not words[1:]:
        return SHAPE if is_given else 0 if _is_word(keys[0]) else SHAPE / 3
    is_surname = keys[-1] in known.surnames or keys[-1] in known.given_names
    names = known.given_names, known.surnames
    common = [
        key for key in keys if key[2:] and _is_word(key) and not any(key in each for each in names)
    ]
    if len(keys) > 2 and keys[-1] in VENUES.split():
        return 0
    if common and not (is_given and common == keys[1:] and len(keys) == 2):
        return 0
    return SHAPE + GIVEN_NAME * is_given + SURNAME * is_surname - GIVEN_NAME * bool(common)


def _is_word(key: str) -> bool:
    forms = {key, key.removesuffix("s")}
    return not (lexicon().words.isdisjoint(forms) and lexicon().jobs.isdisjoint(forms))


def _cased(word: str) -> str:
    """From capitals: `O'NEILL`, `MCKAY` and `VAN` give `O'Neill`, `McKay` and `van`."""
    if word.lower() in _PARTICLES.split()[1:]:
        return word.lower()
    return re.sub(r"^Mc(\w)", lambda match: f"Mc{match[1].upper()}", word.title())
