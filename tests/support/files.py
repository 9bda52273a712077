"""Files for tests, and their way in and out."""

import io
from dataclasses import replace

from hypothesis import strategies as st

from mcgnn.core import pairs as core
from mcgnn.core.validation import validate
from termbank.corpus.importing import reading
from termbank.files import uploads
from termbank.formats.notes import Notes
from termbank.formats.pairs import registry
from termbank.formats.pairs.base import Input
from termbank.jobs.running import run_job
from termbank.models import Termbase

AWKWARD = ["\n", "\r\n", "\t", " ", "  ", "\u3000", "\xa0", "<sep>", '"', ",", ";", "'", "=", "-", "#", "&", "𠮷", "ǚ"]
TEXT = st.lists(st.sampled_from([*AWKWARD, "主语", "是", "。", "subject", "NP", "tʰa⁵⁵", "_x000D_", "\\n"]), max_size=8)


@st.composite
def any_pairs(draw):
    """Pairs with awkward text and any valid spans and links."""
    texts = {side: "".join(draw(TEXT)) for side in core.SIDES}
    texts["zh"] += "" if any(text.strip() for text in texts.values()) else "字"
    groups = [[] for _ in range(4)]
    for side, text in texts.items():
        cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
        for start, end in zip(cuts[::2], cuts[1::2], strict=False):
            if text[start:end].strip():
                span = core.Span(side, start, end, text[start:end], draw(st.sampled_from(["Syn", "Pho"])))
                groups[draw(st.integers(0, 3))].append(span)
    return core.Pair(
        **texts,
        spans=core.from_groups(groups),
        id=draw(st.sampled_from(["p1", "7", "-第一 句", "a\tb"])),
        document=draw(st.sampled_from(["ch1", "第一章 <音系>"])),
        state=draw(st.sampled_from([core.State.REVIEWED, core.State.UNREVIEWED])),
    )


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def read(name, content, notes=None):
    file = io.BytesIO(as_bytes(content))
    pairs = list(registry.FORMATS[registry.detect(name, file)].read(Input(file, notes or Notes())))
    for pair in pairs:
        validate(pair)
    return pairs


def written(format_name, pairs):
    """The file's name, its bytes, and what it could not hold."""
    writer, out, notes = registry.WRITERS[format_name], io.BytesIO(), Notes()
    writer.write(pairs, out, notes)
    return f"out.{writer.extension}", out.getvalue(), notes.lines()


def texts_of(pairs):
    return [(pair.zh, pair.en) for pair in pairs]


def labels_of(pair):
    """What the spans say, whatever their source and however their links are numbered."""
    plain = (replace(span, source="", confidence=None, link_confidence=None) for span in pair.spans)
    return core.from_groups(core.groups_of(plain))


def terms_of(pair):
    return sorted(tuple(span.text for span in group) for group in core.groups_of(pair.spans))


def upload(files, user=None):
    return uploads.receive([(name, io.BytesIO(as_bytes(content))) for name, content in files.items()], user)


def finished(job):
    """Needs `transactional_db`."""
    assert run_job(job.pk)
    job.refresh_from_db()
    return job


def imported(files, corpus="book", user=None, **choices):
    return finished(reading.start(upload(files, user), reading.Choices(corpus, **choices)))


def without_starter():
    Termbase.objects.update_or_create(pk=1, defaults={"use_starter": False})
