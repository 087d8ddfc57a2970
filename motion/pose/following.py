"""Following one dancer among several, by where each person is and what they wear."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from motion.clip import SEEN
from motion.pose.detector import Body, Detector
from motion.pose.frames import Picture
from motion.pose.landmarks import NAMES, Sighting, both
from motion.skeleton import Array
from runtime.errors import BadInputError

SECONDS_TO_CHOOSE = 5
"""How long after the first person appears we wait for the numbered dancer to appear too."""
_SEARCH_EVERY = 0.4  # seconds
_OTHER_CLOTHES = 0.14  # Mean difference in colour, of full scale.
_CLEARLY_CLOSER = 0.02
_MAX_OTHERS = 12


@dataclass(eq=False)
class Person:
    body: Body
    clothes: Array  # (5, 3): the colours of trunk, thighs, shins, upper arms and forearms

    def unlike(self, other: "Person") -> float:
        return float(np.abs(self.clothes - other.clothes).mean())

    def apart(self, other: "Person") -> float:
        """In body heights."""
        gaps = np.linalg.norm(self.body.pixels - other.body.pixels, axis=1)
        return float(np.median(gaps)) / max(self.body.region.size, other.body.region.size)

    def mismatch(self, other: "Person") -> float:
        return self.unlike(other) / _OTHER_CLOTHES + 0.5 * min(self.apart(other), 1)


def _person(body: Body, picture: Picture) -> Person:
    starts = body.pixels[both("shoulder", "hip", "knee", "shoulder", "elbow")].reshape(-1, 2, 1, 2)
    ends = body.pixels[both("hip", "knee", "ankle", "elbow", "wrist")].reshape(-1, 2, 1, 2)
    samples = starts + (ends - starts) * np.linspace(0.2, 0.8, 8)[:, None]
    samples[0] = 0.7 * samples[0] + 0.3 * samples[0, ::-1]  # The trunk's edges show the background.
    x, y = np.clip(samples.reshape(len(samples), -1, 2), 0, np.array(picture.shape[1::-1]) - 1).astype(int).T
    return Person(body, np.median(picture[y, x], axis=0) / 255)


def _tiles(picture: Picture, closely: bool) -> Iterator[tuple[int, int, int]]:
    """Overlapping squares, because the detector overlooks anyone who is small in what it is shown."""
    height, width = picture.shape[:2]
    yield 0, 0, max(height, width)
    shorter = max(min(height, width), max(height, width) // 4)
    for side in (shorter, int(0.6 * shorter)) if closely else (shorter,):
        spans = (max(0, length - side) for length in (width, height))
        corners = [np.linspace(0, span, 1 + int(np.ceil(span / (0.6 * side)))) for span in spans]
        yield from ((int(left), int(top), side) for left, top in product(*corners))


def people_in(detector: Detector, picture: Picture, closely: bool = True) -> list[Person]:
    """Everyone found, from left to right."""
    people: list[Person] = []
    for tile in _tiles(picture, closely):
        for region in detector.regions(picture, *tile):
            known = (person.body.region for person in people)
            if any(np.linalg.norm(region.centre - other.centre) < 0.12 * other.size for other in known):
                continue
            # A second look, from the first one's own outline, drops most things that are not people.
            glimpse = detector.body(picture, region)
            body = glimpse and detector.body(picture, glimpse.region)
            if body and (body.confidence >= SEEN).sum() >= 5:
                person = _person(body, picture)
                if all(person.apart(other) > 0.12 for other in people):
                    people.append(person)
    return sorted(people, key=lambda person: person.body.region.centre[0])


class Follower:
    def __init__(self, detector: Detector, number: int | None) -> None:
        self._detector = detector
        self._number = number
        self._dancer: Person | None = None
        self._others: list[Person] = []
        self._most_people = 0
        self._first_person_at = np.inf
        self._searches = 0
        self._next_search = 0.0
        self._in_sight = False
        self._doubtful_frames = 0
        self.bodies: list[Body | None] = []

    def look(self, seconds: float, picture: Picture) -> Body | None:
        if self._dancer is None:
            return self._choose(seconds, picture)
        dancer = self._dancer
        body = self._detector.body(picture, dancer.body.region)
        seen = _person(body, picture) if body else None
        if seen and not self._could_be_dancer(seen, dancer):
            seen = None
        if seen is None or self._in_doubt(seen, dancer):
            seen = self._look_again(seconds, picture, dancer, seen)
        self._in_sight = seen is not None
        if seen is None:
            return None
        doubtful = self._in_doubt(seen, dancer)
        self._doubtful_frames = self._doubtful_frames + 1 if doubtful else 0
        # Clothes change colour as the dancer turns and the light changes, but slowly.
        change = 0.01 if doubtful else 0.04
        self._dancer = Person(seen.body, dancer.clothes + change * (seen.clothes - dancer.clothes))
        return seen.body

    def _in_doubt(self, person: Person, dancer: Person) -> bool:
        rivals = [person.unlike(other) + _CLEARLY_CLOSER for other in self._others]
        return person.unlike(dancer) > min([_OTHER_CLOTHES, *rivals])

    def _could_be_dancer(self, person: Person, dancer: Person) -> bool:
        return all(person.mismatch(dancer) <= person.mismatch(other) for other in self._others)

    def _search(self, seconds: float, picture: Picture) -> list[Person]:
        if seconds < self._next_search:
            return []
        self._next_search = seconds + _SEARCH_EVERY
        self._searches += 1
        return people_in(self._detector, picture, closely=self._searches % 5 == 1)

    def _choose(self, seconds: float, picture: Picture) -> Body | None:
        people = self._search(seconds, picture)
        self._most_people = max(self._most_people, len(people))
        if people:
            self._first_person_at = min(self._first_person_at, seconds)
        if len(people) < (self._number or 1):
            if seconds > self._first_person_at + SECONDS_TO_CHOOSE:
                raise self.nobody()
            return None
        middle = picture.shape[1] / 2

        def prominence(person: Person) -> float:
            off_centre = abs(float(person.body.region.centre[0]) / middle - 1)
            return float(person.body.region.size * person.body.confidence.mean() * (1 - 0.4 * off_centre))

        self._dancer = people[self._number - 1] if self._number else max(people, key=prominence)
        self._others = [person for person in people if person is not self._dancer]
        self._in_sight = True
        return self._dancer.body

    def _look_again(
        self, seconds: float, picture: Picture, dancer: Person, followed: Person | None
    ) -> Person | None:
        """The dancer is lost, or the person being followed wears something else."""
        if followed is None and self._in_sight:
            self._next_search = min(self._next_search, seconds + _SEARCH_EVERY / 4)
        people = self._search(seconds, picture)
        if followed:
            matches = [person for person in people if not self._in_doubt(person, dancer)]
            matches = [p for p in matches if p.unlike(dancer) + _CLEARLY_CLOSER < followed.unlike(dancer)]
        else:
            tolerance = _OTHER_CLOTHES * (1 if self._others else 2)
            matches = [p for p in people if self._could_be_dancer(p, dancer) and p.unlike(dancer) < tolerance]
        best = min(matches, key=dancer.mismatch, default=None)
        if best and followed and best.apart(followed) > 0.2:
            # Someone who passed in front took the track with them.
            del self.bodies[len(self.bodies) - self._doubtful_frames :]
            self.bodies += [None] * self._doubtful_frames
        result = best or (followed if self._in_sight else None)
        for person in people:
            if best and person.apart(best) > 0.2:
                self._remember(person)
        return result

    def _remember(self, person: Person) -> None:
        self._others = [other for other in self._others if other.mismatch(person) > 0.7][-_MAX_OTHERS:]
        self._others.append(person)

    def nobody(self) -> BadInputError:
        if not self._most_people:
            return BadInputError(
                "No person was found in the video.",
                "Film the whole body in good light, at least a quarter of the picture's height.",
            )
        return BadInputError(
            f"There is no dancer {self._number}: the video starts with {self._most_people} in view.",
            "Count the dancers from the left of the picture, starting at 1.",
        )


def follow(detector: Detector, pictures: Iterable[tuple[float, Picture]], number: int | None) -> Sighting:
    follower = Follower(detector, number)
    times, size = [], (0, 0)
    for seconds, picture in pictures:
        body = follower.look(seconds, picture)
        follower.bodies.append(body)
        times.append(seconds)
        size = picture.shape[1], picture.shape[0]
    if not any(follower.bodies):
        raise follower.nobody()
    return sighting_of(times, follower.bodies, size)


def sighting_of(times: list[float], bodies: list[Body | None], size: tuple[int, int]) -> Sighting:
    points = np.full((len(times), len(NAMES), 6), np.nan, np.float32)
    for frame, body in zip(points, bodies, strict=True):
        if body:
            frame[:] = np.column_stack([body.pixels, body.metres, body.confidence])
    return Sighting(np.array(times), points[..., :2], np.nan_to_num(points[..., 5]), points[..., 2:5], size)
