// Reads what the page has handed to WebGL and to the map.
import type { Page } from "playwright-core";
import type { InstancedMesh, Material, MeshLambertMaterial, Object3D } from "three";

export interface Drawn {
  /** Instances that WebGL was asked for, in the shadow map and on the screen. */
  casting: number;
  shown: number;
  /** The colours of the map's large dots. */
  dots: string[];
}

declare global {
  interface Window {
    drawn: Drawn;
  }
}

/** Runs in the page. Rendering in software is slow, so instances are only counted unless the pixels matter. */
export function spyOnDrawing(hasPixels: boolean): void {
  window.drawn = { casting: 0, shown: 0, dots: [] };
  const spy = <Target>(target: Target, name: keyof Target, onCall: (self: Target, args: number[]) => boolean): void => {
    const original = target[name] as (...args: number[]) => void;
    Object.assign(target as object, {
      [name](this: Target, ...args: number[]) {
        if (onCall(this, args)) original.apply(this, args);
      },
    });
  };
  for (const name of ["drawArraysInstanced", "drawElementsInstanced"] as const) {
    spy(WebGL2RenderingContext.prototype, name, (gl, args) => {
      window.drawn[gl.getParameter(gl.FRAMEBUFFER_BINDING) ? "casting" : "shown"] += args[args.length - 1];
      return hasPixels;
    });
  }
  for (const name of ["drawElements", "clear"] as const) spy(WebGL2RenderingContext.prototype, name, () => hasPixels);
  spy(CanvasRenderingContext2D.prototype, "fillRect", ({ canvas, fillStyle }, [, , width]) => {
    if (canvas.id === "map" && width === 2) window.drawn.dots.push(fillStyle as string);
    return hasPixels;
  });
}

/**
 * Replaces the page's clock with one that only thinking advances, so that times are the same on any machine.
 * A later call changes the cost of a tick.
 */
export function installFakeClock(page: Page, tickCostMs: number): Promise<void> {
  return page.evaluate((costMs) => {
    let nowMs = 0;
    performance.now = () => nowMs;
    const prototype = Object.getPrototypeOf(window.manual.game.crowd) as { think: (...args: number[]) => void };
    const { think } = prototype;
    prototype.think = function (...args) {
      nowMs += costMs;
      think.apply(this, args);
    };
  }, tickCostMs);
}

/** Runs a frame. `walkers` are those in the meshes that it rendered. */
export function drawFrame(page: Page): Promise<Drawn & { walkers: { colour: string; distance: number }[] }> {
  return page.evaluate(() => {
    const { game, step } = window.manual;
    window.drawn = { casting: 0, shown: 0, dots: [] };
    step(1);
    const walkers: { colour: string; distance: number }[] = [];
    const isInstanced = (object: Object3D): object is InstancedMesh => "isInstancedMesh" in object;
    game.root.traverseVisible((mesh) => {
      if (!isInstanced(mesh) || !mesh.instanceColor || (mesh.material as Material).name !== "walker") return;
      const colour = (mesh.material as MeshLambertMaterial).color.clone();
      const { x, z } = game.eye.position;
      for (let i = 0; i < mesh.count; i++) {
        const { array } = mesh.instanceMatrix;
        mesh.getColorAt(i, colour);
        const distance = Math.hypot(array[16 * i + 12] - x, array[16 * i + 14] - z);
        walkers.push({ colour: `#${colour.getHexString()}`, distance });
      }
    });
    return { ...window.drawn, walkers };
  });
}

/** Runs frames, and gives the camera's position and heading after them. */
export function getPoseAfter(
  page: Page,
  frames: number,
  frameMs?: number,
): Promise<{ x: number; z: number; heading: number }> {
  return page.evaluate(
    (args) => {
      window.manual.step(args.frames, args.frameMs);
      const { camera, gaze } = window.manual.game.player;
      const { x, z } = camera.position;
      return { x, z, heading: Math.atan2(gaze.x - x, gaze.z - z) };
    },
    { frames, frameMs },
  );
}
