import {
  BufferAttribute,
  BufferGeometry,
  CatmullRomCurve3,
  Group,
  LatheGeometry,
  Mesh,
  MeshMatcapMaterial,
  SphereGeometry,
  SplineCurve,
  Vector2,
  Vector3,
  type Texture,
} from "three";
import { JOINT, JOINT_COUNT, type Track } from "./motion";

export interface Costume {
  skin: string;
  top: string;
  legs: string;
  hair: string;
}

const HIGHLIGHT = "#ffc61a";
const GUESSED = "#6a5a72";
const SIDES = ["left", "right"] as const;
const AROUND = 18;
// In metres, at even steps from the upper joint to the lower.
const RADII = {
  thigh: [0.083, 0.084, 0.075, 0.061, 0.051],
  calf: [0.051, 0.056, 0.05, 0.036, 0.029],
  upperArm: [0.046, 0.045, 0.041, 0.036, 0.033],
  forearm: [0.033, 0.037, 0.032, 0.025, 0.021],
  collar: [0.03, 0.052, 0.05, 0.045],
  neck: [0.056, 0.044, 0.041, 0.043],
};
// The torso's half width and half depth, from the seat to the neck.
const TORSO = new SplineCurve(
  [
    [0, 0],
    [0.135, 0.085],
    [0.152, 0.103],
    [0.128, 0.088],
    [0.115, 0.079],
    [0.135, 0.098],
    [0.152, 0.103],
    [0.158, 0.075],
    [0.085, 0.055],
    [0, 0],
  ].map(([width, depth]) => new Vector2(width, depth)),
);
// How far up the spine each of those lies.
const TORSO_HEIGHTS = [-0.1, -0.04, 0.1, 0.27, 0.42, 0.6, 0.76, 0.9, 1, 1.03];
const RINGS = (TORSO_HEIGHTS.length - 1) * 3 + 1;

const between = (from: Vector3, to: Vector3) => to.clone().sub(from);

interface Part {
  mesh: Mesh<BufferGeometry, MeshMatcapMaterial>;
  colour: string;
  limb: string;
  /** The joint whose confidence it shows. */
  joint: number;
  place: (mesh: Mesh) => void;
}

/** A figure of rounded limbs on a torso that bends and twists. */
export class Body extends Group {
  readonly joints = Array.from({ length: JOINT_COUNT }, () => new Vector3());
  private readonly parts: Part[] = [];
  private readonly shading: Texture;

  constructor(costume: Costume, shading: Texture) {
    super();
    this.shading = shading;
    const ball = new SphereGeometry(1, AROUND, 12);
    SIDES.forEach((side, right) => {
      const [hip, knee, ankle, foot] = [
        JOINT.hip + right,
        JOINT.knee + right,
        JOINT.ankle + right,
        JOINT.foot + right,
      ];
      const [shoulder, elbow, wrist] = [JOINT.shoulder + right, JOINT.elbow + right, JOINT.wrist + right];
      const [leg, arm] = [`${side} leg`, `${side} arm`];
      for (const [limb, colour, from, to, radii] of [
        [leg, costume.legs, hip, knee, RADII.thigh],
        [leg, costume.legs, knee, ankle, RADII.calf],
        [arm, costume.skin, shoulder, elbow, RADII.upperArm],
        [arm, costume.skin, elbow, wrist, RADII.forearm],
      ] as const) {
        this.addPart(tube(radii), colour, limb, to, (mesh) => this.span(mesh, from, to));
        this.addPart(ball, colour, limb, from, (mesh) =>
          mesh.matrix.makeScale(radii[0]!, radii[0]!, radii[0]!).setPosition(this.at(from)),
        );
      }
      this.addPart(tube(RADII.collar), costume.top, "torso", shoulder, (mesh) =>
        this.span(mesh, JOINT.neck, shoulder),
      );
      this.addPart(
        ball.clone().scale(0.04, 0.118, 0.036).translate(0, 0.075, 0),
        costume.skin,
        leg,
        ankle,
        (mesh) =>
          orient(mesh, this.at(ankle), between(this.at(ankle), this.at(foot)), this.across(JOINT.hip)),
      );
      this.addPart(ball.clone().scale(0.034, 0.046, 0.04), costume.skin, leg, ankle, (mesh) =>
        orient(mesh, this.at(ankle), between(this.at(knee), this.at(ankle)), this.across(JOINT.hip)),
      );
      this.addPart(
        ball.clone().scale(0.022, 0.085, 0.034).translate(0, 0.062, 0),
        costume.skin,
        arm,
        wrist,
        (mesh) =>
          orient(
            mesh,
            this.at(wrist),
            between(this.at(wrist), this.at(JOINT.hand + right)),
            this.across(JOINT.shoulder),
          ),
      );
    });
    this.addPart(torsoGeometry(), costume.top, "torso", JOINT.spine2, (mesh) =>
      this.shapeTorso(mesh.geometry),
    );
    this.addPart(tube(RADII.neck), costume.skin, "head", JOINT.neck, (mesh) =>
      this.span(mesh, JOINT.neck, JOINT.head),
    );
    // The nose and the hair tell the front from the back.
    for (const [geometry, colour] of [
      [ball.clone().scale(0.078, 0.106, 0.09).translate(0, 0.06, 0.012), costume.skin],
      [ball.clone().scale(0.012, 0.022, 0.016).translate(0, 0.045, 0.1), costume.skin],
      [ball.clone().scale(0.083, 0.094, 0.092).translate(0, 0.083, -0.006), costume.hair],
    ] as const) {
      this.addPart(geometry, colour, "head", JOINT.head, (mesh) => {
        // The head joint lies ahead of the neck, so that bone alone would bow the head.
        const up = between(this.at(JOINT.neck), this.at(JOINT.head)).add(
          between(this.at(JOINT.spine3), this.at(JOINT.neck)).multiplyScalar(0.9),
        );
        orient(mesh, this.at(JOINT.head), up, this.across(JOINT.shoulder));
      });
    }
  }

  pose(track: Track, seconds: number, highlighted: string | null | undefined): void {
    this.joints.forEach((joint, index) => joint.set(...track.position(seconds, index)));
    for (const { mesh, colour, limb, joint, place } of this.parts) {
      place(mesh);
      mesh.visible = Number.isFinite(mesh.matrix.determinant() + this.at(joint).x);
      mesh.material.color.set(
        limb === highlighted ? HIGHLIGHT : track.isGuessed(seconds, joint) ? GUESSED : colour,
      );
      if (highlighted && limb !== highlighted) mesh.material.color.multiplyScalar(0.45);
    }
  }

  private at = (joint: number) => this.joints[joint]!;
  private across = (leftJoint: number) => between(this.at(leftJoint + 1), this.at(leftJoint)).normalize();

  private addPart(
    geometry: BufferGeometry,
    colour: string,
    limb: string,
    joint: number,
    place: Part["place"],
  ) {
    const mesh = new Mesh(geometry, new MeshMatcapMaterial({ matcap: this.shading }));
    mesh.matrixAutoUpdate = mesh.frustumCulled = false;
    this.parts.push({ mesh, colour, limb, joint, place });
    this.add(mesh);
  }

  private span(mesh: Mesh, from: number, to: number): void {
    const bone = between(this.at(from), this.at(to));
    orient(mesh, this.at(from), bone, new Vector3(0.6, 0.1, 0.8));
    mesh.matrix.scale(new Vector3(1, bone.length(), 1));
  }

  private shapeTorso(geometry: BufferGeometry): void {
    const seat = this.at(JOINT.hip)
      .clone()
      .lerp(this.at(JOINT.hip + 1), 0.5);
    const spine = new CatmullRomCurve3([
      seat,
      this.at(JOINT.spine1),
      this.at(JOINT.spine3),
      this.at(JOINT.neck),
    ]);
    const length = seat.distanceTo(this.at(JOINT.neck));
    if (!Number.isFinite(length + this.at(JOINT.spine1).x + this.at(JOINT.spine3).x)) return;
    spine.arcLengthDivisions = 12;
    const points = geometry.getAttribute("position");
    for (let ring = 0; ring < RINGS; ring++) {
      const [below, above] = [TORSO_HEIGHTS[Math.floor(ring / 3)]!, TORSO_HEIGHTS[Math.ceil(ring / 3)]!];
      const height = below + ((ring % 3) / 3) * (above - below);
      const along = Math.min(Math.max(height, 0), 1);
      const up = between(
        spine.getPointAt(Math.max(along - 0.25, 0)),
        spine.getPointAt(Math.min(along + 0.25, 1)),
      ).normalize();
      const centre = spine.getPointAt(along).addScaledVector(up, (height - along) * length);
      const left = this.across(JOINT.hip).lerp(this.across(JOINT.shoulder), along).normalize();
      const forward = left.clone().cross(up).normalize();
      const size = TORSO.getPoint(ring / (RINGS - 1));
      for (let step = 0; step < AROUND; step++) {
        const angle = (step / AROUND) * 2 * Math.PI;
        const point = centre
          .clone()
          .addScaledVector(left, size.x * Math.sin(angle))
          .addScaledVector(forward, size.y * Math.cos(angle));
        points.setXYZ(ring * AROUND + step, point.x, point.y, point.z);
      }
    }
    points.needsUpdate = true;
    geometry.computeVertexNormals();
  }
}

/** Stand a mesh at `origin` with its y along `up`, and its x as near to `left` as fits. */
function orient(mesh: Mesh, origin: Vector3, up: Vector3, left: Vector3): void {
  const y = up.clone().normalize();
  const z = left.clone().cross(y).normalize();
  mesh.matrix.makeBasis(y.clone().cross(z), y, z).setPosition(origin);
}

function tube(radii: number[]): BufferGeometry {
  const outline = new SplineCurve(
    radii.map((radius, step) => new Vector2(radius, step / (radii.length - 1))),
  );
  return new LatheGeometry(outline.getPoints(8), AROUND);
}

function torsoGeometry(): BufferGeometry {
  const corners = [];
  for (let point = 0; point < (RINGS - 1) * AROUND; point++) {
    const next = point - (point % AROUND) + ((point + 1) % AROUND);
    corners.push(point, next, point + AROUND, next, next + AROUND, point + AROUND);
  }
  return new BufferGeometry()
    .setIndex(corners)
    .setAttribute("position", new BufferAttribute(new Float32Array(RINGS * AROUND * 3), 3));
}
