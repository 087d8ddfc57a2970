"""Drawn dancers that MediaPipe takes for people, and videos of them."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from motion.skeleton import Joint

SIZE = (640, 360)
RED = ((170, 40, 40), (35, 45, 90))
GREEN = ((60, 170, 90), (150, 130, 90))
_SKIN, _HAIR = (222, 170, 135), (50, 32, 22)


def project(points, size=SIZE):
    """Column, row and pixels a metre, for a level camera 1 m up and 4 m away."""
    zoom = 0.8 * max(size) / (4 - points[..., 2])
    return np.stack(
        [size[0] / 2 + points[..., 0] * zoom, size[1] / 2 - (points[..., 1] - 1) * zoom, zoom], -1
    )


def picture(*dancers, size=SIZE):
    """Each dancer is a pose (24, 3) and clothes. The last is in front."""
    image = Image.new("RGB", size, (215, 215, 208))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0.7 * size[1], *size), (190, 180, 165))
    for pose, clothes in dancers:
        _draw(pen, project(pose, size), *clothes)
    return np.asarray(image.filter(ImageFilter.GaussianBlur(0.7)))


def _draw(pen, points, shirt, trousers):
    zoom = points[0, 2]

    def at(name):
        return points[Joint[name.upper()], :2]

    def limb(start, end, radius, colour):
        for width, shade in ((1, 0.75), (0.7, 1)):
            fill = tuple(int(shade * value) for value in colour)
            pen.line([*at(start), *at(end)], fill, round(2 * width * radius * zoom))
            pen.circle(tuple(at(end)), width * radius * zoom, fill)

    def oval(x, y, across, down, colour):
        x, y = at("head") + np.array([x, -y]) * zoom
        pen.ellipse((x - across * zoom, y - down * zoom, x + across * zoom, y + down * zoom), colour)

    for side in ("left", "right"):
        limb(f"{side}_hip", f"{side}_knee", 0.08, trousers)
        limb(f"{side}_knee", f"{side}_ankle", 0.055, trousers)
        limb(f"{side}_ankle", f"{side}_foot", 0.05, (30, 30, 30))
        limb("pelvis", f"{side}_hip", 0.09, trousers)
    limb("neck", "head", 0.05, _SKIN)
    waist = np.array([0.075, 0.06]) * zoom
    trunk = [at("left_shoulder"), at("neck"), at("right_shoulder"), at("right_hip") - waist]
    pen.polygon([tuple(corner) for corner in [*trunk, at("left_hip") + waist * (1, -1)]], shirt)
    for side in ("left", "right"):
        limb(f"{side}_collar", f"{side}_shoulder", 0.06, shirt)
        limb(f"{side}_shoulder", f"{side}_elbow", 0.05, shirt)
        limb(f"{side}_elbow", f"{side}_wrist", 0.037, _SKIN)
        limb(f"{side}_wrist", f"{side}_hand", 0.042, _SKIN)
    oval(0, 0.11, 0.095, 0.1, _HAIR)
    oval(0, 0.055, 0.08, 0.1, _SKIN)
    for x in (-0.035, 0.035):
        oval(x, 0.08, 0.016, 0.009, _HAIR)
    oval(0, 0.04, 0.012, 0.014, (190, 130, 100))
    oval(0, 0, 0.027, 0.008, (150, 70, 70))


def solo(joints, size=SIZE):
    return (picture((pose, RED), size=size) for pose in joints)


def write_video(path, pictures, fps=30, seconds=None, codec="libx264", turn=0, mirror=False, **options):
    """`seconds` gives each picture's own time. `turn` and `mirror` go in the display matrix."""
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=fps, options={"preset": "veryfast", "deadline": "realtime"})
        for index, rgb in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb))
            if index == 0:
                stream.width, stream.height = frame.width, frame.height
                if turn or mirror:
                    stream.set_display_rotation(turn, hflip=mirror)
                if seconds is not None:
                    stream.codec_context.time_base = Fraction(1, 1000)
            if seconds is not None:
                frame.pts, frame.time_base = round(1000 * seconds[index]), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
