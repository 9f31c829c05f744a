// The only file that knows the order in which three.js's renderers work.
import { Object3D, type Camera, type Frustum, type Light, type LightShadow } from "three";
import type { Plane, RenderTarget, Scene, Vector2 } from "three";

/** A WebGLRenderer or a WebGPURenderer. */
export interface Renderer {
  render(scene: Object3D, camera: Camera): unknown;
  getDrawingBufferSize(target: Vector2): Vector2;
  getRenderTarget(): RenderTarget | null;
  readonly coordinateSystem: number;
  readonly shadowMap: object;
  readonly clippingPlanes?: readonly Plane[];
  readonly depth?: boolean;
  readonly opaque?: boolean;
  readonly drawingPipeline?: object;
  getMRT?(): unknown;
  getRenderObjectFunction?(): unknown;
  getContextAttributes?(): { depth?: boolean } | null;
}

/** What heed does at each step of a render. */
export interface RenderListener {
  /** Comes before each render that is not nested in another. */
  beforeOutermostRender(): void;
  /** Stands in for `scene.updateMatrixWorld()`. */
  updateMatrices(): void;
  /** The scene may have changed since `updateMatrices`, or the render did not call for it. */
  readMatrices(): void;
  /** The renderer is about to traverse the scene. In XR, the camera is the headset's. */
  beforeCameraPass(camera: Camera): void;
  /** WebGLRenderer is about to traverse it for a shadow map. WebGPURenderer's shadows are camera passes. */
  beforeShadowPass(frustum: Frustum, shadowCamera: Camera, layerMask: number): void;
  /** Comes after every render, even one that throws. */
  afterRender(): void;
}

/** Older versions of three.js have one camera for all faces. */
type Shadow = Pick<LightShadow, "camera" | "getFrustum"> & { getCamera?(face?: number): Camera };

interface ShadowMap {
  render?: (lights: (Light & { shadow?: LightShadow })[], scene: Object3D, camera: Camera) => void;
}

/* eslint-disable @typescript-eslint/unbound-method -- Methods are compared, put back, or called on their owners. */

/** Replaces a method, and returns what undoes that. If another wrapper has come on top, this one only forwards calls. */
export function wrap<Owner extends object, Args extends unknown[], Result>(
  owner: Owner,
  name: keyof Owner,
  wrapper: (inner: (...args: Args) => Result, ...args: Args) => Result,
): () => void {
  const original = owner[name];
  const inner = (original as (...args: Args) => Result).bind(owner);
  let isActive = true;
  const outer = ((...args: Args) => (isActive ? wrapper(inner, ...args) : inner(...args))) as typeof original;
  owner[name] = outer;
  return () => {
    isActive = false;
    if (owner[name] === outer) owner[name] = original;
  };
}

/** The hooks are on the scene only until the renderer reaches them, so the game's own code never meets them. */
function renderWithHooks(scene: Scene, listener: RenderListener, render: () => unknown): unknown {
  const { updateMatrixWorld, onBeforeRender } = scene;
  let isUpToDate = false;
  const update = (): void => {
    scene.updateMatrixWorld = updateMatrixWorld;
    listener.updateMatrices();
    isUpToDate = onBeforeRender === Object3D.prototype.onBeforeRender;
  };
  const unhook = (): void => {
    if (scene.updateMatrixWorld === update) scene.updateMatrixWorld = updateMatrixWorld;
    if (scene.onBeforeRender === begin) scene.onBeforeRender = onBeforeRender;
  };
  const begin: Scene["onBeforeRender"] = (...args) => {
    unhook();
    onBeforeRender.apply(scene, args);
    if (!isUpToDate) listener.readMatrices();
    listener.beforeCameraPass(args[2]);
  };
  scene.updateMatrixWorld = update;
  scene.onBeforeRender = begin;
  try {
    return render();
  } finally {
    unhook();
    listener.afterRender();
  }
}

/** WebGLShadowMap asks a shadow for its frustum just before each traversal: once for each face or cascade. */
function renderShadowsWithHooks(shadows: Shadow[], camera: Camera, listener: RenderListener, render: () => void): void {
  const unwraps = shadows.map((shadow) =>
    wrap(shadow, "getFrustum", (inner: (face?: number) => Frustum, face?: number) => {
      const frustum = inner(face);
      // Which of the two masks applies depends on their values and on the version of three.js.
      const layerMask = camera.layers.mask | shadow.camera.layers.mask;
      listener.beforeShadowPass(frustum, shadow.getCamera?.(face) ?? shadow.camera, layerMask);
      return frustum;
    }),
  );
  try {
    render();
  } finally {
    unwraps.reverse().forEach((unwrap) => unwrap());
    listener.afterRender();
  }
}

/** Tells the listener of every render of the scene, nested ones too. Returns what undoes that. */
export function hookRenderer(renderer: Renderer, scene: Scene, listener: RenderListener): () => void {
  let depth = 0;
  const unwrapRender = wrap(renderer, "render", (inner: Renderer["render"], root: Object3D, camera: Camera) => {
    if (root !== scene) {
      return inner(root, camera);
    }
    if (depth++ === 0) listener.beforeOutermostRender();
    try {
      return renderWithHooks(scene, listener, () => inner(root, camera));
    } finally {
      depth--;
    }
  });
  const shadowMap: ShadowMap = renderer.shadowMap;
  type Render = Required<ShadowMap>["render"];
  const unwrapShadows =
    shadowMap.render &&
    wrap(shadowMap, "render", (inner: Render, ...[lights, root, camera]: Parameters<Render>) => {
      if (root === scene && depth > 0 && lights.length > 0) {
        const shadows = lights.flatMap((light) => light.shadow ?? []);
        renderShadowsWithHooks(shadows, camera, listener, () => inner(lights, root, camera));
      } else {
        inner(lights, root, camera);
      }
    });
  return () => {
    unwrapRender();
    unwrapShadows?.();
  };
}
