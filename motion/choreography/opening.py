"""A given motion, set on a song's first counts so that a routine can continue it."""

import numpy as np

from motion.choreography.figures import ALONG_THE_FLOOR, facing_front
from motion.choreography.grounding import above_the_floor, rigid
from motion.choreography.request import UnmetRequestError
from motion.choreography.timing import FPS, frame_at
from motion.cleanup import in_view, mended
from motion.clip import Motion, sample
from motion.counts import count_edges
from motion.music.song import Song
from motion.skeleton import Array, Joint


def opening_frames(opening: Motion, song: Song) -> tuple[Array, int]:
    """Its frames from count 1 on, and how many counts they fill. What is left of a last count is cut."""
    motion = in_view(mended(opening))
    if not np.isfinite(motion.joints).all():
        raise UnmetRequestError(
            "The motion to be continued has gaps.", "Cut out a part in which the whole dancer is in view."
        )
    edges = song.edges
    own = edges - edges[0] if motion.beats is None else count_edges(motion)
    counts = int((own <= motion.seconds + 0.1).sum()) - 1
    if counts < 1:
        raise UnmetRequestError("The motion to be continued is shorter than one count.", "Give a longer one.")
    if counts >= song.counts:
        raise UnmetRequestError(
            f"The motion to be continued fills all {song.counts} counts of the song.",
            "Give a shorter motion or a longer song.",
        )
    times = np.arange(frame_at(edges[0]), frame_at(edges[counts])) / FPS
    own_times = np.interp(times, edges[: counts + 1], own[: counts + 1])
    joints = above_the_floor(facing_front(rigid(sample(motion.joints, own_times * motion.fps))))
    return joints - joints[0, Joint.PELVIS] * ALONG_THE_FLOOR, counts
