import {
  BufferGeometry,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Game } from "./game.ts";
import { LIGHT_DIRECTION } from "./town-meshes.ts";

const SKY = "#bcd7ee";
const SHADOW = { range: 80, texels: 2048, sunDistance: 150 };
const FRUSTUM_EDGES = [0, 4, 1, 5, 2, 6, 3, 7, 4, 5, 5, 6, 6, 7, 7, 4];

function createSun(): DirectionalLight {
  const sun = new DirectionalLight("#fff0d8", 2);
  const { range, texels } = SHADOW;
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(texels);
  sun.shadow.normalBias = 0.15;
  Object.assign(sun.shadow.camera, { left: -range, right: range, top: range, bottom: -range });
  sun.position.copy(LIGHT_DIRECTION).negate();
  sun.lookAt(0, 0, 0);
  return sun;
}

/** Draws what the player's camera sees. */
export class PlayerView {
  readonly #game: Game;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #sun = createSun();
  readonly #frozenFrustum = new LineSegments(
    new BufferGeometry().setIndex(FRUSTUM_EDGES),
    new LineBasicMaterial({ color: "white" }),
  );

  constructor(canvas: HTMLCanvasElement, game: Game) {
    this.#game = game;
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.#frozenFrustum.frustumCulled = false;
    this.#scene.background = new Color(SKY);
    this.#scene.fog = new Fog(SKY, 50, 380);
    this.#scene.add(
      game.root,
      new HemisphereLight("#e4eeff", "#b5a897", 1.7),
      this.#sun,
      this.#sun.target,
      this.#frozenFrustum,
    );
  }

  /** Call it before culling, so that the frustum has the canvas's shape. */
  fit(): void {
    const { resolution, player } = this.#game;
    const canvas = this.#renderer.domElement;
    const scale = Math.min(devicePixelRatio, 2);
    const width = Math.max(1, Math.round(canvas.clientWidth * scale));
    const height = Math.max(1, Math.round(canvas.clientHeight * scale));
    if (width !== resolution.x || height !== resolution.y) {
      resolution.set(width, height);
      this.#renderer.setSize(width, height, false);
      player.camera.aspect = width / height;
      player.camera.updateProjectionMatrix();
    }
  }

  draw(): void {
    const game = this.#game;
    this.#frozenFrustum.visible = game.settings.freeze;
    if (game.settings.freeze) {
      this.#frozenFrustum.geometry.setFromPoints(game.getFrustumCorners().map((corner) => new Vector3().copy(corner)));
    }
    this.#aimSunAt(game.player.gaze);
    this.#renderer.render(this.#scene, game.player.camera);
  }

  /** Moves by whole texels of the shadow map, or the edges of shadows would crawl. */
  #aimSunAt(point: Vector3): void {
    const { position, quaternion, target } = this.#sun;
    const texel = (2 * SHADOW.range) / SHADOW.texels;
    target.position.copy(point).applyQuaternion(quaternion.clone().invert());
    target.position.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(quaternion);
    position.copy(target.position).addScaledVector(LIGHT_DIRECTION, -SHADOW.sunDistance);
  }
}
