"""Pictures of clothed, shaded bodies in made-up rooms, so varied that a real one is only one more."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from motion.skeleton import Array, Joint, frame_of, unit

# Two ends in metres, their radii, and a colour.
Limb = tuple[Array, Array, float, float, Array]
_LIGHT_SKIN, _DARK_SKIN = np.array([0.93, 0.76, 0.66]), np.array([0.3, 0.19, 0.13])


def photograph(pose: Array, pixels: Array, side: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """`pose` (24, 3) is in metres with z towards the camera, and `pixels` (24, 2) is where it is seen."""
    flat = pose[:, :2] * (1, -1)
    zoom = np.ptp(pixels, axis=0).max() / np.ptp(flat, axis=0).max()
    # The joints are moved to where perspective puts them, so that the limbs need none.
    seen = np.column_stack([pixels / zoom * (1, -1), pose[:, 2]])
    colours, normals = np.zeros((2, side, side, 3), np.float32)
    depth = np.full((side, side), -np.inf, np.float32)
    for limb in _limbs(seen, rng):
        _draw(limb, zoom, colours, normals, depth)
    light = unit(rng.normal((0, -0.7, 0.7), 0.45))
    shade = 1 + rng.uniform(0.1, 0.8) * ((normals @ light).clip(0) - 0.7)
    folds = 1 + rng.uniform(0, 0.2) * _noise(side, int(rng.integers(12, 70)), 1, rng)
    body = colours * shade[..., None] * folds + rng.uniform(0, 0.05) * _noise(side, 40, 1, rng)
    room = _room(side, pixels[:, 1].max(), rng)
    picture = np.where(np.isfinite(depth)[..., None], body, room) * rng.normal(1, 0.04, 3)
    return _through_a_camera(Image.fromarray((255 * picture.clip(0, 1)).astype(np.uint8)), rng)


def _colour(rng: np.random.Generator) -> Array:
    """Most clothes and rooms are dull, and many are nearly black or white."""
    brightness = rng.beta(0.55, 0.7)
    colour: Array = brightness + rng.normal(0, 0.3, 3) * rng.random() ** 2 * (0.25 + brightness)
    return colour.clip(0.04, 0.97)


def _limbs(pose: Array, rng: np.random.Generator) -> list[Limb]:
    skin = _LIGHT_SKIN + (_DARK_SKIN - _LIGHT_SKIN) * rng.random() ** 2
    shirt, trousers, shoes = (_colour(rng) for _ in range(3))
    trousers = shirt if rng.random() < 0.15 else trousers
    hair = _colour(rng) * (0.25 if rng.random() < 0.75 else 1)
    build, loose_top, loose_legs = rng.uniform(0.85, 1.15), *rng.uniform(0, 0.03, 2)
    # How much of a limb is covered, in halves.
    sleeve, trouser_leg = rng.choice([0, 0.6, 1.3, 2, 2]), rng.choice([0.6, 1.3, 2, 2, 2, 2])
    limbs: list[Limb] = []

    def clothed(joints: Array, radii: tuple[float, ...], covered: float, loose: float, cloth: Array) -> None:
        for half in range(2):
            start, end, share = joints[half], joints[half + 1], min(covered - half, 1)
            thick, thin = build * radii[half], build * radii[half + 1]
            if share < 1:
                limbs.append((start, end, thick, thin, skin))
            if share > 0:
                hem = thick + (thin - thick) * share + loose + 0.004
                limbs.append((start, start + (end - start) * share, thick + loose / 2 + 0.004, hem, cloth))

    hem = rng.uniform(-0.1, 1.1)
    for side in range(2):
        hip, knee, ankle, foot = pose[Joint.LEFT_HIP + side : Joint.NECK : 3]
        shoulder, elbow, wrist, hand = pose[Joint.LEFT_SHOULDER + side :: 2]
        clothed(np.array([hip, knee, ankle]), (0.08, 0.054, 0.036), trouser_leg, loose_legs, trousers)
        clothed(np.array([shoulder, elbow, wrist]), (0.048, 0.037, 0.026), sleeve, 0.7 * loose_top, shirt)
        waist = pose[Joint.SPINE1] + 0.6 * (hip - pose[[Joint.LEFT_HIP, Joint.RIGHT_HIP]].mean(axis=0))
        chest, girth = 0.5 * (shoulder + pose[Joint.SPINE3]), 0.085 * build + loose_top
        limbs += [
            (ankle - (0, 0.02, 0), foot + 0.35 * (foot - ankle) * (1, 0, 1), 0.047, 0.038, shoes),
            (wrist, hand + 0.4 * (hand - wrist), 0.028, 0.033, skin),
            (hip, waist, 0.085 * build, 0.08 * build, trousers),
            (waist + (hip - waist) * hem, waist, girth + 0.01 * hem, girth, shirt),
            (waist, chest, girth, girth + 0.012, shirt),
            (pose[Joint.NECK] - (0, 0.04, 0), shoulder, 0.055, 0.05 * build + loose_top / 2, shirt),
        ]
    return limbs + _head(pose, skin, hair, rng) + _print(pose, 0.085 * build + loose_top, rng)


def _head(pose: Array, skin: Array, hair: Array, rng: np.random.Generator) -> list[Limb]:
    left = pose[Joint.LEFT_SHOULDER] - pose[Joint.RIGHT_SHOULDER] + rng.normal(0, 0.1, 3)
    axes = frame_of(left, pose[Joint.HEAD] - pose[Joint.SPINE3] + rng.normal(0, 0.03, 3))
    # Left, up and forward of the head's joint.
    places = [
        (0, -0.01, 0.03),
        (0, 0.07, 0.02),
        (0, 0.09, -0.003),
        (0, 0.07 - 0.3 * rng.random() ** 3, -0.05),
    ]
    features = [(0.033, 0.06, 0.087), (-0.033, 0.06, 0.087), (0, -0.005, 0.082)]
    chin, brow, crown, nape, *face = pose[Joint.HEAD] + np.array(places + features) @ axes.T
    return [
        (pose[Joint.NECK], pose[Joint.HEAD], 0.048, 0.048, skin),
        (chin, brow, 0.06, 0.078, skin),
        (crown, nape, rng.uniform(0.085, 0.105), 0.065, hair),
        *((place, place, 0.014, 0.014, 0.45 * skin) for place in face),
    ]


def _print(pose: Array, girth: float, rng: np.random.Generator) -> list[Limb]:
    """Marks on the shirt's front."""
    left = pose[Joint.LEFT_SHOULDER] - pose[Joint.RIGHT_SHOULDER]
    axes, colour = frame_of(left, pose[Joint.NECK] - pose[Joint.SPINE1]), _colour(rng)
    marks = rng.normal((0, 0, girth), (0.06, 0.05, 0), (max(0, int(rng.integers(-3, 4))), 2, 3))
    return [(start, end, 0.025, 0.025, colour) for start, end in pose[Joint.SPINE3] + marks @ axes.T]


def _draw(limb: Limb, zoom: float, colours: Array, normals: Array, depth: Array) -> None:
    """A cone with round ends, wherever it is nearer than what is there."""
    (x0, y0, z0), (x1, y1, z1) = ((zoom * end * (1, -1, 1)).tolist() for end in limb[:2])
    thick, thin = float(zoom * limb[2]), float(zoom * limb[3])
    reach = max(thick, thin) + 1
    box = tuple(
        slice(max(0, int(min(ends) - reach)), max(0, min(len(depth), int(max(ends) + reach))))
        for ends in ((y0, y1), (x0, x1))
    )
    y, x = (np.arange(span.start, span.stop, dtype=np.float32) + 0.5 for span in box)
    x, y = x - x0, y[:, None] - y0
    along = ((x * (x1 - x0) + y * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2 + 1e-6)).clip(0, 1)
    radius = thick + (thin - thick) * along
    x, y = (x - along * (x1 - x0)) / radius, (y - along * (y1 - y0)) / radius
    bulge = np.sqrt((1 - x * x - y * y).clip(0))
    near = z0 + (z1 - z0) * along + radius * bulge
    shown = (bulge > 0) & (near > depth[box])
    depth[box][shown], colours[box][shown] = near[shown], limb[4]
    normals[box][shown] = np.column_stack([x[shown], y[shown], bulge[shown]])


def _noise(side: int, cells: int, channels: int, rng: np.random.Generator) -> Array:
    """(side, side, channels): smooth, with a spread near 1."""
    planes = map(Image.fromarray, rng.standard_normal((channels, cells, cells), np.float32))
    return np.dstack([np.asarray(plane.resize((side, side), Image.Resampling.BILINEAR)) for plane in planes])


def _room(side: int, feet: float, rng: np.random.Generator) -> Array:
    """A wall and a floor, from bare to cluttered."""

    def ink() -> tuple[int, ...]:
        return tuple(int(255 * value) for value in _colour(rng) ** 0.6)

    picture = Image.new("RGB", (side, side), ink())
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, feet * rng.uniform(0.5, 0.95), side, 2 * side), ink())
    for _ in range(int(25 * rng.random() ** 3)):
        corner = rng.uniform(-0.1, 1, 2) * side
        size = side * np.exp(rng.uniform(-4, -0.5, 2))
        if rng.random() < 0.4:
            pen.line((*corner, *(corner + rng.normal(0, side / 3, 2))), ink(), int(rng.integers(1, 4)))
        else:
            (pen.rectangle if rng.random() < 0.7 else pen.ellipse)((*corner, *(corner + size)), ink())
    grain = _noise(side, int(rng.integers(8, 80)), 1, rng) * 0.1 * rng.random() ** 2
    room: Array = np.asarray(picture, np.float32) / 255 + grain + _noise(side, 3, 1, rng) * 0.05
    return room


def _through_a_camera(picture: Image.Image, rng: np.random.Generator) -> NDArray[np.uint8]:
    saved = io.BytesIO()
    blurred = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 0.9)))
    blurred.save(saved, "JPEG", quality=int(rng.integers(40, 96)))
    return np.asarray(Image.open(saved))
