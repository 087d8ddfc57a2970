"""Arguments that the mutations on recordings share."""

from typing import Annotated

from strawberry.file_uploads import Upload

from api.schema.describing import argument

Recording = Annotated[Upload, argument("A video, or a motion file such as BVH or npz.")]
Recordings = Annotated[list[Upload], argument("Videos or motion files.")]
Bpm = Annotated[float | None, argument("The tempo in beats a minute. Count 1 is at the first frame.")]
Music = Annotated[Upload | None, argument("An audio or video file that starts with the recording.")]
Dancer = Annotated[int | None, argument("Which of several dancers, counted from the picture's left, from 1.")]
Fps = Annotated[float | None, argument("Frames a second, for keypoints that hold no times (30).")]
