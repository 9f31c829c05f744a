// Measures an object with its descendants, and leaves three.js's own bounds as it finds them.
import { AttachedBindMode, Box3, Matrix4, Sphere, Vector3 } from "three";
import type { BufferGeometry, Object3D, PointsMaterial, SkinnedMesh, Sprite } from "three";
import {
  hasCustomShader,
  isSizedOnScreen,
  drawsOutsideGeometry,
  getMaterials,
  hasStandardDepthTest,
} from "./materials.js";
import { updateAncestry, updateSubtree } from "./world-matrices.js";

/** A descendant that is drawn, and its box in its own space. */
export interface Part {
  object: Object3D;
  bounds: Box3;
}

/** What an object and its descendants draw. */
export interface Measurements {
  /** In the object's own space, without the sprites. It may be empty. */
  bounds: Box3;
  /** These turn to face the camera, so no box in the object's space fits them at every scale. */
  sprites: Sprite[];
  /** The other descendants that are drawn, which may move out of `bounds`. */
  parts: Part[];
  /** three.js tests the layers of each descendant on their own, so a subtree is on all of theirs. */
  layers: number;
  /** Receivers count, since they cast too in a variance shadow map. */
  castsShadow: boolean;
  /** Whether some part may draw outside any bounds that heed can measure. */
  isUnbounded: boolean;
  /** Whether some part shows through walls. */
  ignoresDepth: boolean;
}

/** Instanced, batched and skinned meshes have a box of their own, which supersedes their geometry's. */
interface Drawable extends Object3D {
  geometry?: BufferGeometry;
  boundingBox?: Box3 | null;
  computeBoundingBox?: () => void;
}

const spriteBox = new Box3();
const vector = new Vector3();

/** Skinning reads matrices that only a render brings up to date. Returns whether the mesh has a skeleton yet. */
function prepareSkin(mesh: SkinnedMesh): boolean {
  const { skeleton } = mesh as Partial<SkinnedMesh>;
  skeleton?.bones.forEach(updateAncestry);
  mesh.bindMatrixInverse.copy(mesh.bindMode === AttachedBindMode ? mesh.matrixWorld : mesh.bindMatrix).invert();
  return skeleton !== undefined;
}

function computeVertexBox(object: Drawable): Box3 {
  const { geometry, boundingBox = null } = object;
  if (object.computeBoundingBox && (!("isSkinnedMesh" in object) || prepareSkin(object as SkinnedMesh))) {
    // Raycasts trust a box that is there, long after the mesh has moved out of it.
    const box = (object.boundingBox = new Box3());
    object.computeBoundingBox();
    object.boundingBox = boundingBox;
    return box;
  }
  if (geometry && !geometry.boundingBox) geometry.computeBoundingBox();
  return geometry?.boundingBox?.clone() ?? new Box3();
}

/** The box of one object, without its children, in its own space. */
function getOwnBounds(object: Drawable): Box3 {
  const box = computeVertexBox(object);
  const materials = getMaterials(object);
  const mayExceedBox =
    "isSkinnedMesh" in object || materials.some((each) => hasCustomShader(each) || drawsOutsideGeometry(each));
  if (mayExceedBox && !box.isEmpty()) {
    // three.js culls by a sphere, and games rely on the slack in it, or widen it themselves.
    const { boundingSphere } = object as Partial<SkinnedMesh>;
    for (const sphere of [box.getBoundingSphere(new Sphere()), boundingSphere, object.geometry?.boundingSphere]) {
      if (sphere) box.union(sphere.getBoundingBox(new Box3()));
    }
  }
  return "isPoints" in object ? box.expandByScalar((materials.at(0) as PointsMaterial | undefined)?.size ?? 0) : box;
}

function include(measurements: Measurements, object: Drawable, toRoot: Matrix4, isRoot: boolean): void {
  if ("isSprite" in object) {
    measurements.sprites.push(object as Sprite);
  } else {
    const bounds = getOwnBounds(object);
    if (!isRoot && !bounds.isEmpty()) measurements.parts.push({ object, bounds: bounds.clone() });
    measurements.bounds.union(bounds.applyMatrix4(toRoot));
  }
  const materials = getMaterials(object);
  measurements.layers |= object.layers.mask;
  measurements.castsShadow ||= object.castShadow || object.receiveShadow;
  measurements.isUnbounded ||= materials.length > 0 && (!object.frustumCulled || materials.some(isSizedOnScreen));
  measurements.ignoresDepth ||= !materials.every(hasStandardDepthTest);
  for (const child of object.children) {
    measurements.isUnbounded ||= !child.matrixWorldAutoUpdate;
    include(measurements, child, toRoot.clone().multiply(child.matrix), false);
  }
}

/** It brings the world matrices up to date first. */
export function measure(object: Object3D): Measurements {
  const flags = { castsShadow: false, isUnbounded: false, ignoresDepth: false };
  const measurements: Measurements = { bounds: new Box3(), sprites: [], parts: [], layers: 0, ...flags };
  updateSubtree(object);
  include(measurements, object, new Matrix4(), true);
  return measurements;
}

/** A box in the world for every orientation of the sprite. It lasts until the next call. */
export function getSpriteWorldBounds({ center, matrixWorld }: Sprite): Box3 {
  const { x: width, y: height } = vector.setFromMatrixScale(matrixWorld);
  const radius = Math.hypot(width * (0.5 + Math.abs(center.x - 0.5)), height * (0.5 + Math.abs(center.y - 0.5)));
  vector.setFromMatrixPosition(matrixWorld);
  return spriteBox.set(vector, vector).expandByScalar(radius);
}
