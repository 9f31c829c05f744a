import { Line, Mesh, Object3D, Points, Sphere, Sprite } from "three";
import type { BufferGeometry, InstancedMesh, Vector2 } from "three";
import type { InstanceCuller } from "./instance-culler.js";

/** What three.js's renderers do when they reach an object. */
export const Role = {
  /** Nothing but to pass settings on to its children. */
  container: 0,
  /** They draw it if its sphere touches the frustum. */
  drawable: 1,
  sprite: 2,
  /** Something that does not depend on the frustum, as with a light or a LOD. */
  needed: 3,
} as const;
export type Role = (typeof Role)[keyof typeof Role];

/** The members by which the renderers tell objects apart. */
export interface Renderable extends Object3D {
  isMesh?: boolean;
  isLine?: boolean;
  isPoints?: boolean;
  isSprite?: boolean;
  isBundleGroup?: boolean;
  geometry?: BufferGeometry;
  boundingSphere?: Sphere | null;
  center?: Vector2;
}

const CONTAINER_TYPES = new Set(["Object3D", "Group", "Bone", "Scene"]);
/** Shared by the nodes that have never had children. */
const NONE: never[] = [];
const spriteSphere = new Sphere();
/* eslint-disable @typescript-eslint/unbound-method -- These are only compared. */
const { updateMatrix, updateMatrixWorld } = Object3D.prototype;
const DEFAULT_FRUSTUM_TESTS = new Set([Mesh, Line, Points, Sprite].map((kind) => kind.prototype.intersectsFrustum));
const MESH_FRUSTUM_TEST = Mesh.prototype.intersectsFrustum;

export function hasDefaultFrustumTest({ intersectsFrustum }: Object3D): boolean {
  return intersectsFrustum === MESH_FRUSTUM_TEST || DEFAULT_FRUSTUM_TESTS.has(intersectsFrustum);
}

export function isInstancedMesh(object: Object3D): object is InstancedMesh {
  return "isInstancedMesh" in object;
}

export function isMesh(object: Object3D): object is Mesh {
  return "isMesh" in object;
}

function getRole(object: Renderable): Role {
  if (object.isMesh || object.isLine || object.isPoints || object.isSprite) {
    return object.isSprite ? Role.sprite : Role.drawable;
  }
  return CONTAINER_TYPES.has(object.type) && !("isLOD" in object || "isLight" in object) ? Role.container : Role.needed;
}
/* eslint-enable @typescript-eslint/unbound-method */

function findInSubtree(object: Object3D, test: (object: Object3D) => boolean): Object3D | undefined {
  let found = test(object) ? object : undefined;
  for (let i = 0; !found && i < object.children.length; i++) {
    found = findInSubtree(object.children[i], test);
  }
  return found;
}

/** Whether a drawable is childless, and updated and culled as three.js's defaults have it. */
export function isDefaultMesh(mesh: Renderable, parent: Object3D): boolean {
  const hasDefaults = mesh.matrixAutoUpdate && mesh.matrixWorldAutoUpdate && mesh.frustumCulled;
  const hasDefaultMethods = mesh.updateMatrix === updateMatrix && mesh.updateMatrixWorld === updateMatrixWorld;
  const isSettled = !mesh.matrixWorldNeedsUpdate && mesh.parent === parent && mesh.children.length === 0;
  return (
    hasDefaults && hasDefaultMethods && isSettled && mesh.boundingSphere === undefined && hasDefaultFrustumTest(mesh)
  );
}

/** heed's record of one object of the scene graph. */
export class SceneNode {
  readonly role: Role;
  readonly isInstanced: boolean;
  /** The object's children as of the last traversal. */
  childObjects: Object3D[] = NONE;
  /** By child, so that a traversal can pass a mesh at rest without reading its node. */
  childSlots: number[] = NONE;
  /** The children that a renderer is shown, in an array that every pass reuses. */
  shownChildren: Object3D[] | undefined = undefined;
  /** Made when a pass first culls the object's instances. */
  instanceCuller: InstanceCuller | undefined = undefined;

  constructor(
    readonly object: Renderable,
    readonly parent: SceneNode | undefined,
    /** Its index in the arrays of poses and spheres. */
    readonly slot: number,
    /** Whether `setStatic` covers it. */
    public isStatic: boolean,
  ) {
    this.role = getRole(object);
    this.isInstanced = isInstancedMesh(object);
  }

  /**
   * Whether heed leaves the object and its descendants to three.js. Cameras, skinned meshes and helpers update their
   * matrices in ways of their own, and a bundle is recorded once for all views.
   */
  isUnmanaged(): boolean {
    const { object } = this;
    return (
      object.updateMatrixWorld !== updateMatrixWorld ||
      object.updateMatrix !== updateMatrix ||
      (this.role !== Role.drawable && object.isBundleGroup === true)
    );
  }

  /** Tests the object, and those of its descendants that have no nodes because heed does not manage them. */
  find(test: (object: Object3D) => boolean): Object3D | undefined {
    if (this.childSlots.length === 0) {
      return findInSubtree(this.object, test);
    }
    return test(this.object) ? this.object : undefined;
  }

  /**
   * The sphere by which three.js culls the object, in the object's space, or nothing if the renderer must reach it.
   * heed never computes a sphere, since three.js keeps the first that it makes and the geometry may not be ready.
   */
  getCullingSphere(): Sphere | null | undefined {
    const { object, role } = this;
    if (role === Role.needed || !object.frustumCulled || !hasDefaultFrustumTest(object)) {
      return undefined;
    }
    if (role === Role.drawable) {
      return object.boundingSphere === undefined ? object.geometry?.boundingSphere : object.boundingSphere;
    }
    const { x = 0.5, y = 0.5 } = object.center ?? {};
    spriteSphere.radius = Math.SQRT1_2 + Math.sqrt((x - 0.5) ** 2 + (y - 0.5) ** 2);
    return spriteSphere;
  }
}

/** The first object of any of the nodes that passes `test`. */
export function findObject(nodes: readonly SceneNode[], test: (object: Object3D) => boolean): Object3D | undefined {
  for (const node of nodes) {
    const found = node.find(test);
    if (found) return found;
  }
  return undefined;
}
