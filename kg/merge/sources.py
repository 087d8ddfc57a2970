"""Which known source a file is. Its content decides, since many files share a name and one has many."""

from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

from kg.merge.ledger import Ledger
from kg.merge.likeness import described_in, has_its_columns, is_version_of, shared
from kg.merge.statement import Statement
from kg.records import Source, SourceKind

# The location of an upload is this and its sender's account.
UPLOAD = "upload:"
MANY_REMOVED = 10

# People export these again and again, under whatever name the program gives.
_JUDGED_BY_CONTENT = (SourceKind.SYLLABUS, SourceKind.YOUTUBE, SourceKind.TEXTBOOK)


def identify(statement: Statement, ledger: Ledger) -> Source:
    """A file replaces a source only if it is plainly its next version, or the user says so.

    No account's upload takes over another's.
    """
    source = statement.source
    if not source.location:
        return source
    names = (source.name if number == 1 else f"{source.name} ({number})" for number in count(1))
    unused = next(each for name in names if (each := replace(source, name=name)).id not in ledger.sources)
    namesakes = [known for known in ledger.sources if _is_called_alike(known, source, ledger)]
    here = [known for known in namesakes if ledger.sources[known].location == source.location]
    if here:
        found = _saved_over(statement, here, ledger)
    else:
        found = _moved(statement, namesakes, ledger) or _saved_as(statement, ledger)
    if found:
        return replace(source, name=found.partition(":")[2])
    if not statement.questions.asked:
        statement.notices += [
            f"{source.name} is added beside the earlier {file_name(other, ledger)}, "
            f"as the source {unused.name}. If it replaces that one, withdraw that one."
            for other in namesakes[:1] or _overlapping(source, ledger)
        ]
    return unused


def file_name(source: str, ledger: Ledger) -> str:
    """What the source's file was last called."""
    info = ledger.sources.get(source)
    return (info and info.file) or source.partition(":")[2] or source


def _is_called_alike(known: str, source: Source, ledger: Ledger) -> bool:
    same_file = known.startswith(f"{source.kind}:") and ledger.sources[known].file == source.name
    return same_file or known == source.id or known.rpartition(" (")[0] == source.id


def _saved_over(statement: Statement, here: list[str], ledger: Ledger) -> str | None:
    """Among the sources that had this very name and place, the one that the file is a version of."""
    source, claims = statement.source, statement.claims
    if source.partial or source.kind not in _JUDGED_BY_CONTENT:
        return here[0]
    sizes = {known: shared(source.kind, ledger.claims_of(known), claims) for known in reversed(here)}
    best = max(sizes, key=lambda known: sizes[known][0])
    common, before, now = sizes[best]
    # A few corrected rows under the same name must not wipe out the rest.
    is_excerpt = source.kind is not SourceKind.TEXTBOOK and before - common >= max(MANY_REMOVED, common + 1)
    if statement.questions.answers.replace or (common >= min(before, now) / 2 and not is_excerpt):
        return best
    text = f"{source.name} lacks most of the earlier file of that name{_sample(best, ledger)}."
    return best if _ask(statement, best, text, default=False) else None


def _moved(statement: Statement, namesakes: list[str], ledger: Ledger) -> str | None:
    source = statement.source
    for known in namesakes:
        location, previous = Path(ledger.sources[known].location), ledger.claims_of(known)
        moved = location.is_absolute() and Path(source.location).is_absolute() and not location.exists()
        alike = len(previous.keys() & statement.claims.keys()) >= len(previous) / 2
        copied = previous == statement.claims and source.replaces_its_copy
        two_accounts = all(place.startswith(UPLOAD) for place in (str(location), source.location))
        if not two_accounts and (copied or (alike and moved)):
            return known
    return None


def _saved_as(statement: Statement, ledger: Ledger) -> str | None:
    """The source, from the same sender or folder, that the file is a version of under another name."""
    source, described = statement.source, statement.described()
    if source.partial or source.kind not in (SourceKind.SYLLABUS, SourceKind.YOUTUBE):
        return None
    ledger.load_about(map(ledger.redirects.graph_key, described))
    also_saying = Counter(known for key in described for known in ledger.said(key))
    near = [
        known
        for known, _ in also_saying.most_common()
        if known.startswith(f"{source.kind}:") and _is_beside(ledger.sources[known].location, source.location)
    ]
    for known in sorted(near, key=lambda known: not is_version_of(file_name(known, ledger), source.name)):
        previous, name = ledger.claims_of(known), file_name(known, ledger)
        common, before, now = shared(source.kind, previous, statement.claims)
        if common and common >= (min if is_version_of(name, source.name) else max)(before, now) / 2:
            plainly = is_version_of(name, source.name) and common >= before / 2
            default = plainly and has_its_columns(previous, statement.claims)
            noun = "figures" if source.kind is SourceKind.SYLLABUS else "videos"
            text = f"{source.name} has {common} of the {before} {noun} of {name}."
            return known if _ask(statement, known, text, default=default) else None
    return None


def _ask(statement: Statement, known: str, text: str, *, default: bool) -> bool:
    return statement.questions.ask(
        ("replace", statement.source.name, known),
        f"{text} Does it replace that file?",
        yes="It replaces that file",
        no="Both files stay",
        default=default,
    )


def _sample(source: str, ledger: Ledger) -> str:
    names = [claim["name"] for claim in described_in(ledger.claims_of(source)).values()][:3]
    return f", which has {', '.join(names)}" if names else ""


def _is_beside(location: str, other: str) -> bool:
    if Path(location).is_absolute():
        return Path(location).parent == Path(other).parent
    return location == other


def _overlapping(source: Source, ledger: Ledger) -> list[str]:
    """The sources that are a folder around this one, or a file inside it."""
    here = Path(source.location)
    places = {other: Path(info.location) for other, info in ledger.sources.items() if info.location}
    return [
        other
        for other, there in places.items()
        if here.is_absolute()
        and other.startswith(source.kind)
        and (here in there.parents or there in here.parents)
    ]
