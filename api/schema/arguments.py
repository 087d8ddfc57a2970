"""Arguments that the mutations on recordings share."""

from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload

Recording = Annotated[
    Upload, strawberry.argument(description="A video, or a motion file such as BVH or npz.")
]
Recordings = Annotated[list[Upload], strawberry.argument(description="Videos or motion files.")]
Bpm = Annotated[
    float | None,
    strawberry.argument(description="The tempo in beats a minute. Count 1 is at the first frame."),
]
Music = Annotated[
    Upload | None, strawberry.argument(description="An audio or video file that starts with the recording.")
]
Dancer = Annotated[
    int | None,
    strawberry.argument(description="Which of several dancers, counted from the picture's left, from 1."),
]
Fps = Annotated[
    float | None, strawberry.argument(description="Frames a second, for keypoints that hold no times (30).")
]
