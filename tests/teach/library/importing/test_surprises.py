"""An import does what its sheet says and no more, in the library and in a school alike."""

import random

import networkx
import pytest
from filelock import FileLock

from kg.ontology import MOVE, Relation
from kg.records import Feed, Source, SourceKind
from runtime import progress
from runtime.errors import BadInputError
from teach.library import curation, merging
from teach.library.editing import Editor
from teach.library.importing.previews import previewing
from teach.library.importing.uploads import ImportOptions, import_uploads
from tests.graphs import feed, follows, move, nodes, sheet

pytestmark = pytest.mark.one_engine

KIZOMBA = {"Saida": "Virgula", "Virgula": "Turn", "Turn": "Saida", "Estrela": "Saida"}


def rows(figures, style="Kizomba"):
    lines = [f"{name},{style},Bronze,{following}" for name, following in figures.items()]
    return "\n".join(["Figure,Dance,Level,Followed by", *lines])


def renamed(figures, old, new):
    return {name.replace(old, new): following.replace(old, new) for name, following in figures.items()}


class Teacher:
    def __init__(self, services, folder):
        self.services, self.folder = services, folder

    def upload(self, text, name="Sheet1.csv", **options):
        return import_uploads(
            self.services, [sheet(self.folder, text, name)], "ann", ImportOptions(**options)
        )

    def figures(self):
        catalogue = self.services.catalogue()
        return {catalogue.label(entry): entry.id for entry in catalogue.of_class(MOVE)}

    def names(self):
        return {label.removesuffix(" (Kizomba)") for label in self.figures()}


@pytest.fixture(params=["library", "school"])
def ann(request, services, tmp_path):
    return Teacher(services.for_school("ann") if request.param == "school" else services, tmp_path)


def test_another_dance_under_the_same_file_name_is_added(ann):
    ann.upload(rows(KIZOMBA))
    semba = rows({"Banga": "", "Saida": ""}, "Semba")
    [question] = ann.upload(semba).questions
    assert (question.answer, len(ann.figures())) == (False, 6)
    # Each later version finds its own source.
    assert ann.upload(rows({"Banga": ""}, "Semba")).questions == []
    assert ann.upload(rows(KIZOMBA | {"Wave": ""})).questions == []
    assert ann.names() == {*KIZOMBA, "Wave", "Banga (Semba)"}


def test_a_like_named_dance_or_a_few_corrected_rows_remove_nothing(ann):
    figures = {f"Figure {number}": "" for number in range(12)}
    ann.upload(rows(figures, "East Coast Swing"))
    for text in (rows(figures, "West Coast Swing"), rows({"Figure 1": ""}, "East Coast Swing")):
        summary = ann.upload(text)
        assert (summary.removed, len(summary.questions)) == (0, 1)


def test_she_can_say_that_an_unlike_file_replaces_the_last(ann):
    ann.upload(rows(KIZOMBA))
    [question] = ann.upload(rows({"Wave": ""}), dry_run=True).questions
    ann.upload(rows({"Wave": ""}), answers={question.id: True})
    assert ann.names() == {"Wave"}


@pytest.mark.parametrize("name", ["kizomba (1).csv", "Kizomba_v2.csv", "Copy of kizomba.csv"])
def test_a_corrected_copy_replaces_its_original(ann, name):
    ann.upload(rows(KIZOMBA), "kizomba.csv")
    corrected = {"Saida": "Virgula", "Virgula": "Turn", "Turn": "Saida"}
    ann.upload(rows(corrected), name)
    assert (ann.names(), len(curation.sources(ann.services))) == (set(corrected), 1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("spring.csv", rows({"Saida": "", "Virgula": "", "Turn": ""})),
        ("kizomba (1).csv", "Figure,Dance,Cue\nSaida,Kizomba,Out\nVirgula,Kizomba,Round\nTurn,Kizomba,Up"),
    ],
)
def test_a_file_that_only_overlaps_is_asked_about_and_removes_nothing(ann, name, text):
    ann.upload(rows(KIZOMBA), "kizomba.csv")
    summary = ann.upload(text, name)
    assert ([question.answer for question in summary.questions], summary.removed) == ([False], 0)


def test_a_guessed_rename_can_be_refused(ann):
    ann.upload(rows(KIZOMBA))
    text, turn = rows(renamed(KIZOMBA, "Turn", "Underarm Turn")), ann.figures()["Turn (Kizomba)"]
    [question] = ann.upload(text, dry_run=True).questions
    assert question.answer
    ann.upload(text, answers={question.id: False})
    assert turn not in ann.figures().values()


def test_a_guess_never_renames_what_another_source_has(ann, services):
    services.ingest(feed(move("Turn", "Kizomba"), name="", kind=SourceKind.STARTER))
    ann.upload(rows(KIZOMBA))
    [question] = ann.upload(rows(renamed(KIZOMBA, "Turn", "Curved Turn"))).questions
    assert not question.answer
    assert {"Turn", "Curved Turn"} <= ann.names()


@pytest.mark.parametrize("where", ["Sheet1.csv", "other.csv"])
def test_a_renamed_figures_old_name_can_be_used_again(ann, where):
    ann.upload(rows(KIZOMBA))
    turn, figures = ann.figures()["Turn (Kizomba)"], renamed(KIZOMBA, "Turn", "Underarm Turn")
    ann.upload(rows(figures))
    assert merging.merges(ann.services) == []
    for _ in range(2):
        ann.upload(rows((figures if where == "Sheet1.csv" else {}) | {"Turn": ""}), where)
        assert ann.figures()["Underarm Turn (Kizomba)"] == turn != ann.figures()["Turn (Kizomba)"]


def test_a_rename_holds_though_other_rows_keep_the_old_name(ann):
    ann.upload(rows(KIZOMBA))
    turn = ann.figures()["Turn (Kizomba)"]
    ann.upload(rows({"Saida": "Virgula", "Virgula": "Turn", "Underarm Turn": "Saida", "Estrela": "Saida"}))
    assert (ann.figures()["Underarm Turn (Kizomba)"], len(ann.figures())) == (turn, 4)


def without_turn():
    return rows({name: following for name, following in KIZOMBA.items() if name != "Turn"})


def test_a_removed_figure_goes_though_a_row_and_a_video_name_it(ann):
    ann.upload(rows(KIZOMBA))
    ann.upload("Title,URL\nKizomba Turn lesson,https://youtu.be/aaaaaaaaaa1", "videos.csv")
    assert ann.services.graph().link("resource:youtube/aaaaaaaaaa1", Relation.TEACHES, "move:kizomba/turn")
    assert "other rows still name it: Turn" in ann.upload(without_turn()).notices[0]
    assert ann.names() == {"Saida", "Virgula", "Estrela"}


@pytest.mark.parametrize("withdrawn", [False, True])
def test_a_removed_figure_that_she_edited_keeps_its_style_and_can_be_deleted(ann, withdrawn):
    ann.upload(rows(KIZOMBA))
    Editor(ann.services).update("Turn", {"cue": "Mine"})
    summary = (
        curation.withdraw(ann.services, "syllabus:Sheet1.csv") if withdrawn else ann.upload(without_turn())
    )
    assert "so kept: Turn" in summary.notices[-1]
    assert "Turn (Kizomba)" in ann.figures()
    Editor(ann.services).delete("Turn")
    ann.upload(without_turn())
    assert ann.names() == {"Saida", "Virgula", "Estrela"}


def test_a_kept_figure_is_called_by_the_name_that_she_gave_it(ann):
    ann.upload(rows(KIZOMBA))
    Editor(ann.services).update("Turn", {"name": "Pirueta"})
    assert "so kept: Pirueta" in ann.upload(without_turn()).notices[-1]


def test_her_own_deletion_is_called_hers(services, tmp_path):
    ann = Teacher(services.for_school("ann"), tmp_path)
    ann.upload(rows(KIZOMBA))
    Editor(ann.services).delete("Estrela")
    assert ann.upload(rows(KIZOMBA)).notices[0].startswith("Deleted by you, and left so: Estrela.")


def test_the_link_that_closes_a_circle_is_rejected(ann, services):
    header = "Figure,Dance,Prerequisites\n"
    [rejection] = ann.upload(f"{header}A,Zouk,C\nB,Zouk,A\nC,Zouk,B").rejections
    assert str(rejection).startswith("Sheet1.csv, line 4: That would go round in a circle: B → C → A → B.")
    assert ann.services.graph().link("move:zouk/b", Relation.PREREQUISITE_OF, "move:zouk/c") is None
    # Through another source's links too. Turning her own link round is no circle.
    assert ann.upload(f"{header}D,Zouk,B\nC,Zouk,D\nE,Zouk,\nF,Zouk,\nG,Zouk,", "more.csv").rejected == 1
    assert ann.upload(f"{header}A,Zouk,B\nB,Zouk,\nC,Zouk,").rejected == 0


def test_a_tangle_of_prerequisites_leaves_no_circle(services, tmp_path):
    chance = random.Random(0)
    lines = [
        f"F{n},Zouk,{';'.join(f'F{m}' for m in chance.sample(range(80), 8) if m != n)}" for n in range(80)
    ]
    summary = Teacher(services, tmp_path).upload("\n".join(["Figure,Dance,Prerequisites", *lines]))
    kept = [
        (head, tail) for head, relation, tail in services.graph().links() if relation == "PREREQUISITE_OF"
    ]
    assert kept and networkx.is_directed_acyclic_graph(networkx.DiGraph(kept))
    assert "Mend those" in summary.rejections[-1].cause


def test_a_class_list_among_the_files_stops_them_all(services, store, tmp_path):
    files = [sheet(tmp_path, rows(KIZOMBA)), sheet(tmp_path, "Name,DOB\nPupil One,2016-03-04", "class.csv")]
    with pytest.raises(BadInputError, match="list of students"):
        import_uploads(services, files, "ann", ImportOptions())
    assert nodes(store) == {}


def test_a_column_headed_name_is_of_figures_once_the_graph_knows_them(services, tmp_path):
    teacher, text = Teacher(services, tmp_path), "Name,Dance\nVirgula,Kizomba\nEstrela,Kizomba"
    with pytest.raises(BadInputError, match="head their names Figure"):
        teacher.upload(text)
    teacher.upload(text.replace("Name", "Figure"))
    teacher.upload(f"{text}\nBalanço,Kizomba")
    assert teacher.names() == {"Virgula", "Estrela", "Balanço"}


class CancelledError(Exception):
    pass


def test_a_cancelled_import_is_all_or_nothing(services, store, tmp_path):
    files = [sheet(tmp_path, rows(KIZOMBA), "a.csv"), sheet(tmp_path, rows(KIZOMBA, "Semba"), "b.csv")]
    sizes = set()
    for patience in range(100):
        reports = iter(range(patience))

        def cancel(task, reports=reports):
            if next(reports, None) is None and task.may_stop:
                raise CancelledError

        try:
            with progress.listening(cancel):
                import_uploads(services, files, "ann", ImportOptions())
            break
        except CancelledError:
            sizes.add(len(nodes(store)))
    assert (sizes, len(nodes(store))) == ({0}, 10)


@pytest.mark.parametrize("dry_run", [False, True])
def test_others_can_write_while_a_file_is_read(services, dry_run):
    def slowly():
        with FileLock(services.workspace.root / "graph.lock", timeout=0):
            yield follows("Whisk", "Wing")

    with previewing(services, dry_run) as target:
        assert target.ingest(Feed(Source(SourceKind.TEXTBOOK, "book"), slowly())).entities.created == 3


def test_questions_on_the_command_line(run, store, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path, rows(KIZOMBA)))
    path = sheet(tmp_path, rows({"Banga": ""}, "Semba"))
    [question] = run("ingest", "syllabus", path, "--dry-run", "--json").json["questions"]
    assert f"--yes {question['id']}" in " ".join(run("ingest", "syllabus", path, "--dry-run").err.split())
    run("ingest", "syllabus", path, "--yes", question["id"])
    assert set(nodes(store)) == {"style:semba", "move:semba/banga"}
    run("ingest", "syllabus", sheet(tmp_path, rows({"Wave": ""})), "--replace")
    assert set(nodes(store)) == {"style:kizomba", "move:kizomba/wave"}
