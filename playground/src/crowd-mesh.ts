import type { Level } from "heed/three";
import {
  CapsuleGeometry,
  Color,
  CylinderGeometry,
  DynamicDrawUsage,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  SphereGeometry,
  type BufferGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Walker } from "./crowd.ts";
import { TIERS } from "./tiers.ts";

const TIER_COLOURS = TIERS.map(({ colour }) => new Color(colour));
const SWAY = { radians: 0.06, perMetre: 4 };

function createWalkerGeometry(segments: number, hasLimbs: boolean): BufferGeometry {
  const head = new SphereGeometry(0.17, segments, Math.ceil(segments * 0.6)).translate(0, 1.62, 0);
  if (!hasLimbs) {
    return mergeGeometries([head, new CylinderGeometry(0.29, 0.17, 1.4, segments).translate(0, 0.7, 0)]);
  }
  const limbs = [-1, 1].flatMap((side) => [
    new CapsuleGeometry(0.09, 0.66, 2, 6).rotateX(side * 0.22).translate(side * 0.11, 0.42, side * -0.07),
    new CapsuleGeometry(0.06, 0.5, 2, 6).rotateX(side * -0.3).translate(side * 0.28, 1.06, side * 0.07),
  ]);
  const torso = new CapsuleGeometry(0.22, 0.34, 3, segments).scale(1, 1, 0.7).translate(0, 1.07, 0);
  return mergeGeometries([head, torso, ...limbs]);
}

const material = new MeshLambertMaterial({ name: "walker" });
const matrix = new Matrix4();

/** The finest first. */
export const WALKER_LEVELS: Level[] = [
  createWalkerGeometry(10, true),
  createWalkerGeometry(6, true),
  createWalkerGeometry(4, false),
].map((geometry) => ({
  geometry,
  material,
}));

/** Holds every walker's transform. heed copies the visible ones into a mesh for each level of detail. */
export function createCrowdMesh(walkers: readonly Walker[]): InstancedMesh {
  const mesh = new InstancedMesh(WALKER_LEVELS[0].geometry, material, walkers.length);
  mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.frustumCulled = false;
  updateWalkerMatrices(mesh, walkers);
  return mesh;
}

export function updateWalkerMatrices(mesh: InstancedMesh, walkers: readonly Walker[]): void {
  walkers.forEach(({ x, z, vx, vz }, index) => {
    const speed = Math.sqrt(vx * vx + vz * vz);
    const sin = vx / speed;
    const cos = vz / speed;
    const lean = SWAY.radians * Math.sin((x + z) * SWAY.perMetre);
    mesh.setMatrixAt(index, matrix.set(cos, lean * cos, sin, x, 0, 1, 0, 0, -sin, -lean * sin, cos, z, 0, 0, 0, 1));
  });
  mesh.instanceMatrix.needsUpdate = true;
}

export function setWalkerColours(mesh: InstancedMesh, getTier: (index: number) => number): void {
  for (let index = 0; index < mesh.count; index++) mesh.setColorAt(index, TIER_COLOURS[getTier(index)]);
  if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
}
