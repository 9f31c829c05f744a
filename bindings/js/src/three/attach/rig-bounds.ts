import { Box3, Sphere, Vector3, type Mesh, type Object3D } from "three";
import { fitsFloat } from "../../wasm/numbers.js";
import { measure } from "../bounds.js";
import { getMaterials, hasStandardDepthTest } from "../materials.js";

const origin = new Vector3();
const point = new Vector3();

/** How far from the root its parts are drawn, in its own units. It is 0 if nothing is drawn. */
function computeRadius(root: Object3D): number {
  // Raycasts trust a geometry's box, so one that measuring makes must not stay behind.
  const geometriesWithoutBox: Mesh["geometry"][] = [];
  root.traverse((part) => {
    const { geometry } = part as Partial<Mesh>;
    if (geometry?.boundingBox === null) geometriesWithoutBox.push(geometry);
  });
  const { bounds } = measure(root);
  for (const geometry of geometriesWithoutBox) geometry.boundingBox = null;
  const { center, radius } = bounds.getBoundingSphere(new Sphere());
  return bounds.isEmpty() ? 0 : center.length() + radius;
}

function ignoresDepth(part: Object3D): boolean {
  return ("material" in part && !getMaterials(part).every(hasStandardDepthTest)) || part.children.some(ignoresDepth);
}

/** A loose box round an animated object, which follows its bones and parts wherever a clip takes them. */
export class RigBounds {
  readonly #root: Object3D;
  readonly #radius: number;
  /** Holds the origins of the root and its descendants, measured from the root's. */
  readonly #originBounds = new Box3();
  readonly #box = new Box3();
  #hasCameraOrLight = false;

  constructor(root: Object3D) {
    this.#root = root;
    this.#radius = computeRadius(root);
  }

  /**
   * The box in the world, until the next call. There is none if the animation can show anywhere, as that of a camera or
   * a light can, or if nothing says where it shows.
   */
  update(hasNewPose: boolean): Box3 | undefined {
    const { matrixWorld } = this.#root;
    origin.setFromMatrixPosition(matrixWorld);
    if (hasNewPose) {
      this.#originBounds.makeEmpty();
      this.#hasCameraOrLight = false;
      this.#root.traverse(this.#include);
    }
    const box = this.#box
      .copy(this.#originBounds)
      .translate(origin)
      .expandByScalar(this.#radius * matrixWorld.getMaxScaleOnAxis());
    const isFinite = fitsFloat(box.min.length() + box.max.length());
    return isFinite && this.#radius > 0 && !this.#hasCameraOrLight ? box : undefined;
  }

  showsThroughWalls(): boolean {
    return ignoresDepth(this.#root);
  }

  readonly #include = (part: Object3D): void => {
    this.#originBounds.expandByPoint(point.setFromMatrixPosition(part.matrixWorld).sub(origin));
    this.#hasCameraOrLight ||= "isCamera" in part || "isLight" in part;
  };
}
