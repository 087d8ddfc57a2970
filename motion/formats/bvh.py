"""BVH: any rig in, our skeleton out."""

import re
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from motion.clip import Motion, check_length, cut
from motion.formats.retarget import retarget
from motion.formats.rigs import wanted_joints
from motion.rotations import joint_rotations
from motion.skeleton import JOINT_NAMES, PARENTS, REST_OFFSETS, Array, forward_kinematics
from runtime.errors import BadInputError, LimitError

MAX_JOINTS = 2000
_FIX = "Export the BVH file again."
_HEADER = re.compile(r"\bMOTION\s+Frames\s*:\s*(\d+)\s+Frame\s+Time\s*:\s*(\S+)", re.IGNORECASE)
_CENTIMETRES = 100
_LEAD_IN_FRAMES = 6


@dataclass
class _Node:
    name: str
    parent: int
    offset: tuple[float, ...] = (0, 0, 0)
    # Each channel, such as "xrotation", and its column in a frame.
    channels: dict[str, int] = field(default_factory=dict)


def read_bvh(text: str) -> Motion:
    header = _HEADER.search(text)
    if not header:
        raise BadInputError("The BVH file is cut short or is not BVH: it has no MOTION section.", _FIX)
    try:
        nodes, columns = _hierarchy(text[: header.start()])
        frames, fps = int(header[1]), 1 / float(header[2].replace(",", "."))
        check_length(frames / fps)
        rows = text[header.end() :].replace(",", ".").splitlines()
        values = _frames([row for row in rows if row.strip()], frames, columns)
    except (ValueError, IndexError, StopIteration, ZeroDivisionError) as error:
        raise BadInputError(f"The BVH file is damaged: {error}.", _FIX) from error
    # "Frame Time" is rounded, so 120 frames a second reads as 120.0005.
    fps = round(fps) if abs(fps - round(fps)) < 5e-4 * fps else fps

    wanted = wanted_joints([node.name for node in nodes])
    return _after_lead_in(retarget(_positions(nodes, values, list(wanted.values())), list(wanted), fps))


def _hierarchy(text: str) -> tuple[list[_Node], int]:
    """Node 0 is the world, so that a file may have several roots."""
    nodes, open_nodes, columns = [_Node("", -1)], [0], 0
    words = iter(text.replace("{", " { ").replace("}", " } ").split())
    for word in words:
        keyword = word.upper()
        if keyword in ("ROOT", "JOINT", "END"):
            name = " ".join(iter(words.__next__, "{"))
            parent = open_nodes[-1]
            nodes.append(_Node(f"{nodes[parent].name} End" if keyword == "END" else name, parent))
            open_nodes.append(len(nodes) - 1)
            if len(nodes) > MAX_JOINTS:
                raise LimitError(f"The rig has more than {MAX_JOINTS} joints.", "Export the body alone.")
        elif keyword == "OFFSET":
            nodes[open_nodes[-1]].offset = tuple([float(next(words).replace(",", ".")) for _ in range(3)])
        elif keyword == "CHANNELS":
            for _ in range(int(next(words))):
                channel = next(words).lower()
                if not re.fullmatch("[xyz](position|rotation|scale)", channel):
                    raise ValueError(f"{channel} is not a channel")
                nodes[open_nodes[-1]].channels[channel] = columns
                columns += 1
        elif keyword == "}":
            open_nodes.pop()
    if open_nodes != [0] or not columns:
        raise ValueError("its HIERARCHY is incomplete")
    return nodes, columns


def _frames(rows: list[str], frames: int, columns: int) -> Array:
    whole = len(rows) - (bool(rows) and len(rows[-1].split()) < columns)
    if whole < max(frames, 1):
        raise BadInputError(f"The BVH file is cut short: it holds {whole} of its {frames} frames.", _FIX)
    values = np.loadtxt(rows[:whole], np.float32, ndmin=2)
    if values.shape[1] != columns:
        raise ValueError(f"a frame has {values.shape[1]} numbers for {columns} channels")
    return values


def _after_lead_in(motion: Motion) -> Motion:
    """Converters put a T-pose before the take, and some ease out of it over a few frames."""
    steps = np.linalg.norm(np.diff(motion.joints[: 3 * _LEAD_IN_FRAMES], axis=0), axis=-1).max(axis=1)
    if len(steps) <= 2 * _LEAD_IN_FRAMES:
        return motion
    sudden = steps[:_LEAD_IN_FRAMES] > max(0.03, 4 * np.median(steps[_LEAD_IN_FRAMES:]))
    leading = int(np.cumprod(sudden).sum()) if steps[0] > 0.2 else 0
    return cut(motion, leading / motion.fps, motion.seconds)


def _positions(nodes: list[_Node], values: Array, wanted: list[int]) -> Array:
    """Positions of the wanted nodes. Fingers and faces are never computed."""
    needed = set(wanted)
    for index in reversed(range(1, len(nodes))):
        if index in needed:
            needed.add(nodes[index].parent)
    order = {index: place for place, index in enumerate(sorted(needed))}
    rotations = np.tile(np.eye(3, dtype=np.float32), (len(values), len(order), 1, 1))
    offsets = np.empty(rotations.shape[:3], np.float32)
    for index, place in order.items():
        offsets[:, place] = nodes[index].offset
        for channel, column in nodes[index].channels.items():
            axis = "xyz".index(channel[0])
            if channel.endswith("position"):
                offsets[:, place, axis] = values[:, column]
            elif channel.endswith("rotation"):
                _turn_about(rotations[:, place], axis, np.radians(values[:, column, None]))
    parents = [order.get(nodes[index].parent, -1) for index in order]
    positions = forward_kinematics(rotations, offsets[:, 0], offsets, parents)
    return positions[:, [order[index] for index in wanted]]


def _turn_about(rotations: Array, axis: int, radians: Array) -> None:
    """Multiply (frames, 3, 3) in place by a turn about one of its own axes."""
    first, second = rotations[..., (axis + 1) % 3], rotations[..., (axis + 2) % 3]
    cos, sin = np.cos(radians), np.sin(radians)
    first[:], second[:] = cos * first + sin * second, cos * second - sin * first


def write_bvh(motion: Motion) -> bytes:
    """In centimetres, with a T as the rest pose."""
    order: list[int] = []
    lines = ["HIERARCHY", *_joint_lines(0, order)]
    lines += ["MOTION", f"Frames: {motion.frames}", f"Frame Time: {1 / motion.fps:.8f}"]
    rotations = Rotation.from_matrix(joint_rotations(motion.joints)[:, order].reshape(-1, 3, 3))
    angles = rotations.as_euler("ZXY", degrees=True, suppress_warnings=True).reshape(motion.frames, -1)
    values = np.hstack([motion.joints[:, 0] * _CENTIMETRES, np.unwrap(angles, period=360, axis=0)])
    row_format = " ".join(["%.3f"] * values.shape[1])
    return "\n".join([*lines, *(row_format % tuple(row) for row in values.tolist()), ""]).encode()


def _joint_lines(joint: int, order: list[int]) -> list[str]:
    order.append(joint)
    offset = "OFFSET {:.4f} {:.4f} {:.4f}".format
    channels = "3" if joint else "6 Xposition Yposition Zposition"
    body = [offset(*REST_OFFSETS[joint] * _CENTIMETRES), f"CHANNELS {channels} Zrotation Xrotation Yrotation"]
    for child in (child for child, parent in enumerate(PARENTS) if parent == joint):
        body += _joint_lines(child, order)
    if joint not in PARENTS:
        body += ["End Site", "{", "\t" + offset(*REST_OFFSETS[joint] * _CENTIMETRES / 2), "}"]
    return [f"{'JOINT' if joint else 'ROOT'} {JOINT_NAMES[joint]}", "{", *(f"\t{line}" for line in body), "}"]
