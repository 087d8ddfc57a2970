import pytest

from teach.charts.drawn import usual_tempo
from teach.lessons.music import music_for
from teach.library.rhythms import rhythm_of
from teach.routines.figures.repertoire import repertoire_of
from tests.graphs import sheet


def test_a_metre_comes_from_the_style_or_its_timings():
    assert rhythm_of(["Slow waltz"], "", []).metre == 3
    assert rhythm_of(["Tango"], "2/4", []).metre == 4
    assert rhythm_of(["Zwiefacher"], "5/4", ["123"]).metre == 5
    assert rhythm_of(["Ländler"], "", ["123", "1 2& 3 123", "SQQ"]).metre == 3


@pytest.mark.parametrize(
    ("style", "written", "bpm", "tempi"),
    [
        ("Valse lente", "", 87, (84, 90)),
        ("Salsa", "150-200", 185, (150, 200)),
        ("Waltz", "24-26 bars", 75, (72, 78)),
        ("Quickstep", "50-52", 200, (200, 208)),
        ("Quickstep", "100 bpm", 100, (100, 100)),
        ("Zouk", "999", None, None),
    ],
)
def test_a_tempo_is_read_as_teachers_write_it(style, written, bpm, tempi):
    rhythm = rhythm_of([style], tempo=written)
    assert (rhythm.bpm, rhythm.tempi) == (bpm, tempi)


@pytest.mark.one_engine
def test_plans_drawings_and_routines_keep_to_the_syllabuss_tempo(run, services, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path, "Name,Type,Dance,Tempo\nWaltz,style,,70-76\nWhisk,,Waltz,\n"))
    style, move = map(services.catalogue().find, ("Waltz", "Whisk"))
    music = music_for(services, None, style.id)
    assert (music.slowest, music.fastest) == (70, 76)
    assert usual_tempo(services, move) == repertoire_of(services, style).rhythm.bpm == 73
