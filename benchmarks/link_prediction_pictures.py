"""The image encoder, on keyframes of AIST++ dancers as the studio draws them, beside their skeletons.

    python benchmarks/link_prediction_pictures.py AISTPP [--every 8]

Two thirds of the dancers are aligned with their styles' names. The other third is then searched by those
names, by its pictures alone and by its skeletons alone. Each third is tested in turn.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.link_prediction import SETTINGS
from benchmarks.link_prediction_phrases import sequences
from benchmarks.workbench import argument_parser, sized
from dancekg.wiring import open_workspace
from gnn.data.graph import NO_LEVEL, Graph
from gnn.data.pictures import SIDE, encode_frames
from gnn.data.similarity import nearest_texts, unit_rows
from gnn.training.alignment import train_projections
from ingest.recordings.arrays import recording_arrays
from motion.formats.drawing import draw_frames
from runtime.text_encoder import encode_texts
from teach.library.pictures import KEYFRAMES


def main(aistpp: Path, every: int) -> None:
    names, vectors = [], defaultdict(list)
    for name, motion in sequences(aistpp, every):
        keyframes = np.linspace(0, len(motion.joints) - 1, sized(KEYFRAMES, 1)).astype(int)
        vectors["image"].append(
            encode_frames(map(Image.fromarray, draw_frames(motion.joints[keyframes], (SIDE, SIDE))))
        )
        vectors["skeleton"].append(recording_arrays(motion)["embedding"].ravel())
        names.append(name)
    styles, style_of = np.unique([name.style for name in names], return_inverse=True)
    texts, fold_of = encode_texts(styles.tolist(), open_workspace()), np.array([name.fold for name in names])
    zeros = np.zeros(len(names), int)
    for modality, rows in ((modality, unit_rows(np.array(rows))) for modality, rows in vectors.items()):
        cosines = np.zeros((len(names), len(styles)))
        for unseen in (fold_of == fold for fold in np.unique(fold_of)):
            modalities = {"text": texts[style_of], modality: rows * ~unseen[:, None]}
            graph = Graph(
                [*map(str, names)],
                [],
                [],
                np.zeros((0, 3), int),
                zeros[:0],
                zeros,
                zeros,
                zeros,
                zeros + NO_LEVEL,
                modalities,
                *nearest_texts(None, zeros),
            )
            weights = train_projections(graph, SETTINGS)
            shown, said = (
                unit_rows(each @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])
                for name, each in ((modality, rows[unseen]), ("text", texts))
            )
            cosines[unseen] = shown @ said.T
        first = style_of[np.argsort(-cosines, 0)[:10]] == np.arange(len(styles))
        print(
            f"By {modality}: {(cosines.argmax(1) == style_of).mean():.0%} of {len(names)} recordings "
            f"are nearest to their own of {len(styles)} styles, "
            f"and {first.mean():.0%} of the first ten for a style dance it."
        )


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("aistpp", type=Path)
    parser.add_argument("--every", type=int, default=sized(8, 16))
    options = parser.parse_args()
    main(options.aistpp, options.every)
