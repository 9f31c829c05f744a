// A frame of a static city: one model repeated on a grid, with a sun's shadow. HEED_CITY_MODEL names a .glb to use.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { attach } from "heed/three";
import { Box3, BoxGeometry, Group, Mesh, MeshStandardMaterial, PerspectiveCamera, Scene, Vector3 } from "three";
import type { Object3D } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { createRng, FAR_PER_SIDE } from "./field.ts";
import { runBenchmark, type Figures } from "./harness.ts";
import { makeStubRenderer } from "./stub-renderer.ts";
import { addSun } from "./sun.ts";

const TILES_PER_SIDE = 11;
const TILE_KIND_COUNT = 15;

function createDistrict(): Object3D {
  const random = createRng(1);
  const material = new MeshStandardMaterial();
  const kinds = Array.from({ length: TILE_KIND_COUNT }, () => new BoxGeometry(1, 0.1 + 2 * random() ** 2, 1));
  const district = new Group();
  for (let i = 0; i < TILES_PER_SIDE ** 2; i++) {
    const tile = new Mesh(kinds[Math.floor(random() * TILE_KIND_COUNT)], material);
    tile.position.set(i % TILES_PER_SIDE, 0, Math.floor(i / TILES_PER_SIDE));
    tile.rotation.y = (Math.floor(4 * random()) * Math.PI) / 2;
    district.add(tile);
  }
  return district;
}

async function loadModel(path: string): Promise<Object3D> {
  return (await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(path)).buffer, "")).scene;
}

/** Repeats the model on a square grid around the origin, until there are `meshCount` meshes. */
function createCity(model: Object3D, meshCount: number): Object3D {
  const size = new Box3().setFromObject(model).getSize(new Vector3());
  const copyCount = Math.ceil(meshCount / model.getObjectsByProperty("isMesh", true).length);
  const side = Math.ceil(Math.sqrt(copyCount));
  const city = new Group();
  for (let i = 0; i < copyCount; i++) {
    const copy = model.clone();
    copy.position.set(((i % side) - side / 2) * size.x, 0, (Math.floor(i / side) - side / 2) * size.z);
    city.add(copy);
  }
  city.traverse((part) => (part.castShadow = part.receiveShadow = true));
  return city;
}

/** Baseline three.js's time over that with `attach` and `setStatic`. */
export async function benchmarkCity(title: string, meshCount: number): Promise<Figures> {
  const { HEED_CITY_MODEL } = process.env;
  const model = HEED_CITY_MODEL ? await loadModel(HEED_CITY_MODEL) : createDistrict();
  const camera = new PerspectiveCamera(60, 16 / 9, 0.1);
  const [baseline, attached] = [0, 1].map(() => {
    const city = createCity(model, meshCount);
    const scene = new Scene().add(city);
    camera.far = FAR_PER_SIDE * new Box3().setFromObject(city).getSize(new Vector3()).x;
    camera.updateProjectionMatrix();
    const moveSun = addSun(scene, camera);
    const drawn: number[] = [];
    const renderer = makeStubRenderer((_camera, _scene, _geometry, _material, { id }) => drawn.push(id - city.id));
    renderer.shadowMap.enabled = true;
    const runFrame = (): void => {
      drawn.length = 0;
      moveSun();
      renderer.render(scene, camera);
    };
    return { city, scene, renderer, drawn, runFrame };
  });
  using attachment = attach(attached.renderer, attached.scene);
  attachment.setStatic(attached.city);
  const times = runBenchmark(title, camera, { three: baseline.runFrame, attached: attached.runFrame }, () => {
    assert.ok(baseline.drawn.length > meshCount / 20);
    assert.deepEqual(attached.drawn, baseline.drawn);
  });
  console.log(`${title}.draws ${String(baseline.drawn.length)}`);
  return { [title]: times.three / times.attached };
}
