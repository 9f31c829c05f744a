import type { Box3, InstancedMesh } from "three";
import { appendPlanes, getClipVolume } from "../planes.js";
import { AttributeCopy, getUploadVersion } from "./attribute-copy.js";
import { HeldVolume } from "./held-volume.js";
import { InstanceGrid } from "./instance-grid.js";
import { InstanceProxy } from "./instance-proxy.js";
import type { Pass } from "./pass.js";

/** With more of its instances in view, a mesh is drawn whole, which uploads nothing. */
const MAX_VISIBLE_FRACTION = 7 / 8;
/** Instances count as moving from their second change within this many renders, until as many pass without one. */
const MOTION_RENDER_COUNT = 8;
const MIN_PROXY_CAPACITY = 16;

/** Culls the instances of one InstancedMesh, and writes to neither the mesh nor its arrays. */
export class InstanceCuller {
  readonly #source: InstancedMesh;
  readonly #matrices = new AttributeCopy();
  readonly #colors = new AttributeCopy();
  /** By pass index. */
  readonly #proxies: (InstanceProxy | undefined)[] = [];
  readonly #volumes: (HeldVolume | undefined)[] = [];
  /** In the mesh's space, so that moving the mesh costs nothing. */
  #grid = new InstanceGrid(0);
  /** What the grid was built from. */
  #gridCount = 0;
  #vertexBox: Box3 | undefined;
  #count = 0;
  /** Changes with the matrices, the colors, the vertices and `count`. */
  #version = 0;
  #matrixVersion: number | undefined;
  /** The `renderIndex` of the last two changes to the matrices. */
  #lastChange = -Infinity;
  #previousChange = -Infinity;

  constructor(source: InstancedMesh) {
    this.#source = source;
  }

  /** Notices changes to the matrices, without reading them. */
  isMoving(pass: Pass): boolean {
    const version = getUploadVersion(this.#source.instanceMatrix, pass);
    if (version !== (this.#matrixVersion ?? version)) {
      [this.#previousChange, this.#lastChange] = [this.#lastChange, pass.renderIndex];
    }
    this.#matrixVersion = version;
    return Math.max(this.#lastChange - this.#previousChange, pass.renderIndex - this.#lastChange) < MOTION_RENDER_COUNT;
  }

  /** A mesh with the instances that the pass can see, unless those are nearly all. */
  cull(pass: Pass, vertexBox: Box3): InstancedMesh | undefined {
    const source = this.#source;
    this.#sync(pass, vertexBox);
    const { eyes, coordinateSystem } = pass;
    const volume = (this.#volumes[pass.index] ??= new HeldVolume());
    let proxy = this.#proxies[pass.index];
    const canHoldVolume = proxy?.version === this.#version && eyes.length === 1;
    if (volume.advance(eyes[0], source.matrixWorld, coordinateSystem) && canHoldVolume) {
      return proxy?.getMesh();
    }
    const planesByEye = eyes.map((eye) => appendPlanes(getClipVolume(eye, source.matrixWorld, coordinateSystem), []));
    let indices = this.#grid.cull(planesByEye, source.count);
    const isDrawnWhole = indices.length > MAX_VISIBLE_FRACTION * source.count;
    volume.reset(!isDrawnWhole && eyes.length === 1);
    if (isDrawnWhole) {
      return undefined;
    }
    const predictedPlanes = canHoldVolume ? volume.predict(planesByEye[0]) : undefined;
    if (predictedPlanes) {
      const visible = indices.slice();
      const predicted = this.#grid.cull([predictedPlanes], source.count);
      indices = volume.acceptPrediction(predicted.length, visible.length) ? predicted : visible;
    }
    if (!proxy?.canHold(indices.length)) {
      const capacity = Math.max(Math.min(2 * indices.length, source.count), MIN_PROXY_CAPACITY);
      proxy?.dispose();
      proxy = this.#proxies[pass.index] = new InstanceProxy(source, capacity);
    }
    proxy.update(indices, this.#matrices, this.#colors, this.#version);
    return proxy.getMesh();
  }

  dispose(): void {
    for (const part of [this.#matrices, this.#colors, this.#grid, ...this.#proxies]) {
      part?.dispose();
    }
  }

  #sync(pass: Pass, vertexBox: Box3): void {
    const { instanceMatrix, instanceColor, count } = this.#source;
    const haveMoved = this.#matrices.sync(instanceMatrix, pass);
    const hasNewBounds = haveMoved || vertexBox !== this.#vertexBox;
    if (this.#colors.sync(instanceColor, pass) || hasNewBounds || count !== this.#count) this.#version++;
    this.#count = count;
    if (count > this.#grid.capacity) {
      const larger = new InstanceGrid(Math.max(count, instanceMatrix.count));
      this.#grid.dispose();
      this.#grid = larger;
    }
    if (hasNewBounds || count > this.#gridCount) {
      this.#vertexBox = vertexBox;
      this.#gridCount = count;
      this.#grid.build(vertexBox, this.#matrices.floats, count);
    }
  }
}
