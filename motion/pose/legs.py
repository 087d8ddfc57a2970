"""Following legs whose upper body is above the picture, as in a video of footwork.

MediaPipe finds a person by the face, and folds a whole body into legs that it is shown alone. So it is shown
them under a drawn upper body, and only what it says of the hips and legs is kept.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from motion.pose.detector import Body, Detector, Region
from motion.pose.following import sighting_of
from motion.pose.frames import Picture
from motion.pose.landmarks import NAMES, Sighting, both
from motion.skeleton import Array
from runtime.errors import BadInputError

_HIPS, _KNEES, _ANKLES = both("hip"), both("knee"), both("ankle")
_SIDE, _STATURE = 256, 196  # pixels, of what the detector is shown
_SKIN, _HAIR = (215, 165, 135), (45, 30, 22)
# Lengths are in statures. The hips may be this far above the picture, or this far into it.
_LEG, _HIPS_ABOVE, _HIPS_BELOW = 0.45, 0.1, 0.45
_LEAST_STEP = 0.04
_SURE, _LEAST_CONTRAST = 0.7, 0.06
_SEARCH_EVERY, _SEARCH_FOR = 1, 15  # seconds


def follow_legs(detector: Detector, pictures: Iterable[tuple[float, Picture]]) -> Sighting:
    times, bodies, size = [], list[Body | None](), (0, 0)
    last: Body | None = None
    next_search = last_seen = 0.0
    for seconds, picture in pictures:
        image = Image.fromarray(picture)
        body = last and _look(detector, image, last.region, settling=0.1)
        if body is None and seconds >= next_search:
            body, next_search = _search(detector, image), seconds + _SEARCH_EVERY
        if body:
            last, last_seen = body, seconds
        if seconds > last_seen + _SEARCH_FOR:
            break
        times.append(seconds)
        bodies.append(body)
        size = image.size
    # Furniture has legs too.
    ankles = [body.pixels[_ANKLES] / body.region.size for body in bodies if body]
    if (
        not ankles
        or np.ptp(np.quantile(np.diff(ankles, axis=1), [0.05, 0.95], axis=0), axis=0).max() < _LEAST_STEP
    ):
        raise BadInputError("No dancing legs were found.", "Film from the hips down, or from the head down.")
    return sighting_of(times, bodies, size)


def _region(hips: Array, stature: float) -> Region:
    return Region(hips, hips - (0, stature / 2))


def _search(detector: Detector, image: Image.Image) -> Body | None:
    found = []
    for stature in np.array([0.9, 1.5]) * image.height:
        for x in np.linspace(0, image.width, min(int(image.width / stature * 6) + 2, 20) + 2)[1:-1]:
            body = _look(detector, image, _region(np.array([x, 0.1 * stature]), stature), settling=0.7)
            for _ in range(3):
                body = body and _look(detector, image, body.region, settling=0.7)
            if body and body.confidence[_KNEES + _ANKLES].min() > _SURE:
                found.append((_contrast(image, body), body))
    contrast, body = max(found, key=lambda each: each[0], default=(0, None))
    return body if contrast > _LEAST_CONTRAST else None


def _contrast(image: Image.Image, body: Body) -> float:
    """The detector will guess legs under the drawing even on a bare wall."""
    shins = np.linspace(body.pixels[_KNEES], body.pixels[_ANKLES], 6)
    outwards = np.sign(shins[..., :1] - shins[:, ::-1, :1]) * (0.08 * body.region.size, 0)
    x, y = (
        np.stack([shins, shins + outwards])
        .clip(0, np.array(image.size) - 1)
        .astype(int)
        .transpose(3, 0, 1, 2)
    )
    on, beside = np.asarray(image)[y, x] / 255
    return float(np.median(np.abs(on - beside).max(axis=-1), axis=0).min())


def _look(detector: Detector, image: Image.Image, region: Region, settling: float) -> Body | None:
    """`settling` is how far the stature moves towards the one that these legs suggest."""
    scale, middle = region.size / _STATURE, np.full(2, _SIDE / 2)
    corner = region.centre - middle * scale
    body = detector.body(_under_a_drawing(image, corner, scale), _region(middle, _STATURE))
    if body is None:
        return None
    pixels = corner + body.pixels * scale
    leg = np.linalg.norm(np.diff(pixels[[_HIPS, _KNEES, _ANKLES]], axis=0), axis=-1).sum(axis=0).max()
    hips, stature = pixels[_HIPS].mean(axis=0), region.size + settling * (leg / _LEG - region.size)
    shown = ((pixels >= (0, -_HIPS_ABOVE * stature)) & (pixels <= image.size)).all(axis=1)
    confidence = body.confidence * shown * (np.arange(len(NAMES)) >= _HIPS[0])
    if not (confidence[_HIPS].all() and hips[1] < _HIPS_BELOW * stature and confidence[_KNEES].max() > _SURE):
        return None
    return replace(body, pixels=pixels, confidence=confidence, region=_region(hips, stature))


def _under_a_drawing(image: Image.Image, corner: Array, scale: float) -> Picture:
    """The square from `corner`, with a trunk, arms and a head wherever it is above the picture."""
    top_row = np.asarray(image.crop((0, 0, image.width, 1)))[0]
    across = (corner[0] + scale * (_SIDE / 2 + np.arange(-8, 9))).clip(0, image.width - 1).astype(int)
    wall, shirt = (tuple(np.median(row, axis=0).astype(int).tolist()) for row in (top_row, top_row[across]))
    view = (scale, 0, corner[0], 0, scale, corner[1])
    square = image.transform(
        (_SIDE, _SIDE), Image.Transform.AFFINE, view, Image.Resampling.BILINEAR, fillcolor=wall
    )
    drawing = Image.new("RGB", (_SIDE, max(0, int(-corner[1] / scale))), wall)
    pen = ImageDraw.Draw(drawing)

    def at(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(_SIDE / 2 + x * _STATURE, _SIDE / 2 - y * _STATURE) for x, y in points]

    pen.line(at((0, 0.25), (0, 0.34)), _SKIN, 10)
    pen.ellipse(at((-0.05, 0.45), (0.05, 0.35)), _HAIR)
    pen.ellipse(at((-0.042, 0.425), (0.042, 0.32)), _SKIN)
    for side in (-1, 1):
        pen.polygon(
            at((0, -0.1), (0.085 * side, -0.1), (0.08 * side, 0.1), (0.1 * side, 0.27), (0, 0.3)), shirt
        )
        pen.line(at((0.1 * side, 0.26), (0.25 * side, 0.23)), shirt, 10)
        pen.line(at((0.25 * side, 0.23), (0.36 * side, 0.3)), _SKIN, 8)
        pen.circle(at((0.018 * side, 0.385))[0], 1.4, _HAIR)
    square.paste(drawing)
    return np.array(square)
