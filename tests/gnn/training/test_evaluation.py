import numpy as np
import pytest

from gnn.data.benchmark_folder import read_benchmark
from gnn.data.graph import NO_LEVEL
from gnn.training import fitting
from gnn.training.evaluation import evaluate_folder, macro_f1
from runtime.errors import BadInputError, LimitError


def write_folder(folder, graph, prefix=""):
    folder.mkdir()
    edges = np.random.default_rng(0).permutation(graph.edges)
    for part, rows in zip(("test", "valid", "train"), np.split(edges, [40, 80]), strict=True):
        lines = [
            f"{prefix}{graph.ids[h]}\t{graph.relations[r]}\t{prefix}{graph.ids[t]}\n" for h, r, t in rows
        ]
        (folder / f"{part}.tsv").write_text("".join(lines))
    levels = [
        f"{prefix}{key}\t{level}\n" for key, level in zip(graph.ids, graph.levels, strict=True) if level >= 0
    ]
    (folder / "entity_level.tsv").write_text("".join(levels) + "\n")
    return folder


def test_no_test_edge_inverse_or_label_reaches_training(
    tmp_path, workspace, make_syllabus, quick, monkeypatch
):
    folder = write_folder(tmp_path / "set", make_syllabus())
    test = read_benchmark(folder, workspace).test
    with (folder / "train.tsv").open("a") as train:
        train.write((folder / "test.tsv").read_text())
    given, train_model = [], fitting.train_model
    monkeypatch.setattr(fitting, "train_model", lambda *parts: given.extend(parts) or train_model(*parts))

    assert evaluate_folder(folder, workspace, quick).mrr > 0.6
    graph, validation, *_ = given
    seen = set(map(tuple, graph.both_ways(np.concatenate([graph.edges, validation.edges]))))
    assert seen.isdisjoint(map(tuple, graph.both_ways(test.edges)))
    tested = test.levels != NO_LEVEL
    assert tested.any()
    assert {*graph.levels[tested], *validation.levels[tested]} == {NO_LEVEL}


def test_random_edges_cannot_be_predicted(tmp_path, workspace, make_graph, quick):
    edges = np.unique(np.random.default_rng(0).integers((100, 1, 100), size=(500, 3)), axis=0)
    evaluation = evaluate_folder(write_folder(tmp_path / "noise", make_graph(edges, 100)), workspace, quick)
    assert evaluation.mrr < 0.12


def test_an_unseen_folder_is_trained_on_its_sibling(tmp_path, workspace, make_syllabus, quick, monkeypatch):
    write_folder(tmp_path / "set", make_syllabus())
    unseen = write_folder(tmp_path / "set-unseen", make_syllabus(seed=3), prefix="new ")
    given, train_model = [], fitting.train_model
    monkeypatch.setattr(fitting, "train_model", lambda *parts: given.extend(parts) or train_model(*parts))
    assert evaluate_folder(unseen, workspace, quick).mrr > 0.6
    assert not any(key.startswith("new ") for key in given[0].ids)


def test_a_header_blank_lines_and_windows_endings_change_nothing(tmp_path, workspace, make_syllabus):
    folder = write_folder(tmp_path / "set", make_syllabus())
    clean, train = read_benchmark(folder, workspace).graph, folder / "train.tsv"
    train.write_bytes(
        b"\xef\xbb\xbfHead\tRelation\tTail\r\n" + train.read_bytes().replace(b"\n", b"\r\n\r\n")
    )
    np.testing.assert_array_equal(read_benchmark(folder, workspace).graph.edges, clean.edges)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"a\tb\tc\na,b,c\n", "line 2"), (b"\n", "no edge"), (None, "no file")],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, workspace, make_syllabus, content, cause):
    valid = write_folder(tmp_path / "set", make_syllabus()) / "valid.tsv"
    valid.unlink() if content is None else valid.write_bytes(content)
    with pytest.raises(BadInputError, match=cause) as failure:
        read_benchmark(valid.parent, workspace)
    assert "valid.tsv" in str(failure.value)


def test_macro_f1_weighs_each_level_alike():
    assert macro_f1(np.array([0, 0, 0, 0, 1]), np.array([0, 0, 0, 1, NO_LEVEL])) == pytest.approx(3 / 7)


def test_columns_in_another_order_are_refused_at_once(tmp_path, workspace, make_syllabus):
    folder = write_folder(tmp_path / "set", make_syllabus())
    (folder / "train.tsv").write_text("".join(f"a{n}\tb{n}\tfollowed_by\n" for n in range(1001)))
    with pytest.raises(LimitError, match="head, relation, tail"):
        read_benchmark(folder, workspace)
