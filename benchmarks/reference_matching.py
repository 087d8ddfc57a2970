"""How often `recognize` finds a teacher's reference, and offers another when the right one is absent.

python benchmarks/reference_matching.py AISTPP --other FOLDER... --runs FOLDER [--dancers tuning]

One take of each of 50 moves is its reference. The embedding is fitted on the other five styles, so these
stand in for a teacher's own moves. Limits were set on the takes of fold 2; those of fold 0 are reported.
"""

from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.recognition_runs import Runs
from benchmarks.workbench import argument_parser, sized
from motion.formats.aistpp import parse_name, read_sequence
from motion.formats.reading import read_motion, recordings_in
from motion.learning.labels import MOVES_A_STYLE
from motion.recognition.confirming import best_reference
from motion.recognition.signature import signature_of
from motion.recognition.windows import windows_of, windows_of_bones


def cases(runs, fold):
    """The references' takes, and each query's take with the place of its own reference."""
    classes = MOVES_A_STYLE + 1
    unseen = [t for t in runs.takes if t.label // classes % 2 == 0 and t.label % classes < MOVES_A_STYLE]
    chosen = {take.label: take for take in unseen if take.fold == 1}
    queries = [(t, list(chosen).index(t.label)) for t in unseen if t.fold == fold and t.label in chosen]
    return list(chosen.values()), queries[: sized(None, 2)]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--other", type=Path, nargs="+", required=True)
    parser.add_argument("--runs", type=Path, required=True)
    parser.add_argument("--dancers", choices=("tuning", "test"), default="test")
    options = parser.parse_args()
    runs = Runs(options.aistpp, options.other, options.runs)
    model = runs.without_styles()
    references, queries = cases(runs, 2 if options.dancers == "tuning" else 0)
    signatures = [signature_of(windows_of_bones(take.bones), model) for take in references]

    @cache
    def motion_of(name):
        return read_sequence((options.aistpp / "motions" / f"{name}.pkl").read_bytes(), parse_name(name))

    def match(motion, without=None):
        kept = [index for index in range(len(references)) if index != without]
        found = best_reference(
            motion,
            signature_of(windows_of(motion), model),
            [signatures[index] for index in kept],
            lambda place: motion_of(references[kept[place]].name),
        )
        return kept[found[0]] if found else None

    outcomes = []
    for take, own in queries:
        present, absent = match(motion_of(take.name)), match(motion_of(take.name), without=own)
        outcomes.append((present == own, present not in (own, None), absent is not None))
    print(
        f"{len(outcomes)} takes by other dancers, {len(references)} references: answered rightly {{:.1%}}, "
        "wrongly {:.1%}; with the right reference removed, another is offered {:.1%}".format(
            *np.mean(outcomes, axis=0)
        )
    )
    others = [match(read_motion(path)) for path in recordings_in(options.other)[: sized(None, 1)]]
    print(f"other motion that matched: {len(others) - others.count(None)} of {len(others)}")


if __name__ == "__main__":
    main()
