import {
  BoxGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  IcosahedronGeometry,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  Vector3,
  type BufferGeometry,
  type Material,
} from "three";
import { pick, createRng } from "./random.ts";
import { BLOCK_SIZE, blocks, houses, STOREY_HEIGHT, TOWN_EDGE, trees, type Point } from "./town.ts";

interface InstanceDef extends Point {
  y?: number;
  size: [number, number, number];
  colour: string;
}

/** The walls occlude. The props only get culled, and the ground is always drawn. */
export interface TownMeshes {
  walls: InstancedMesh;
  props: InstancedMesh[];
  ground: Group;
}

export const LIGHT_DIRECTION = new Vector3(0.62, -0.72, 0.12).normalize();

const WALL_COLOURS = ["#f1e6d2", "#e8d3b9", "#dfe3e6", "#e5c4b2", "#cdd8d2", "#f5f0e6"];
const ROOF_COLOURS = ["#a8614a", "#8f5546", "#5c6677"];
const LEAF_COLOURS = ["#5f8f52", "#76a05a", "#4f7f55"];
const GROUND_COLOURS = { houses: "#a5a6a8", park: "#7f9f68", square: "#9d9a96" };

const WINDOWS_GLSL = `
  vec2 bay = vec2(wallNormal.x == 0.0 ? wallPoint.x : wallPoint.z, wallPoint.y) / ${STOREY_HEIGHT.toFixed(1)};
  vec2 fromCentre = abs(fract(bay) - 0.5);
  vec2 blur = fwidth(bay) + 1e-4;
  vec2 pane = 1.0 - smoothstep(-blur, blur, fromCentre - vec2(0.18, 0.26));
  vec2 frame = 1.0 - smoothstep(-blur, blur, fromCentre - vec2(0.22, 0.30));
  diffuseColor.rgb *= bay.y < 1.0 ? 0.75 : 1.0;
  diffuseColor.rgb = mix(diffuseColor.rgb, vec3(0.95), frame.x * frame.y);
  diffuseColor.rgb = mix(diffuseColor.rgb, vec3(0.07, 0.11, 0.17) * (1.0 + fract(bay.y)), pane.x * pane.y);`;

/** Paints windows by position in the world, since one texture would stretch with each house. */
function createWallMaterial(): Material {
  const material = new MeshLambertMaterial();
  material.onBeforeCompile = (shader) => {
    const varyings = "varying vec3 wallPoint; flat varying vec3 wallNormal;\n";
    const vertexCode = "$&\nwallPoint = (instanceMatrix * vec4(position, 1.0)).xyz; wallNormal = normal;";
    shader.vertexShader = varyings + shader.vertexShader.replace("#include <begin_vertex>", vertexCode);
    shader.fragmentShader = varyings + shader.fragmentShader.replace("#include <color_fragment>", `$&${WINDOWS_GLSL}`);
  };
  return material;
}

function createInstances(geometry: BufferGeometry, material: Material, instanceDefs: InstanceDef[]): InstancedMesh {
  const mesh = new InstancedMesh(geometry, material, instanceDefs.length);
  instanceDefs.forEach(({ x, y = 0, z, size, colour }, index) => {
    mesh.setMatrixAt(index, new Matrix4().makeScale(...size).setPosition(x, y, z));
    mesh.setColorAt(index, new Color(colour));
  });
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export function createTownMeshes(): TownMeshes {
  const random = createRng(3);
  const flatMaterial = new MeshLambertMaterial({ flatShading: true });
  const walls = createInstances(
    new BoxGeometry().translate(0, 0.5, 0),
    createWallMaterial(),
    houses.map(({ x, z, width, height, depth }) => ({
      x,
      z,
      size: [width, height, depth],
      colour: pick(random, WALL_COLOURS),
    })),
  );
  const roofs = createInstances(
    new ConeGeometry(Math.SQRT1_2, 1, 4).rotateY(Math.PI / 4).translate(0, 0.5, 0),
    flatMaterial,
    houses.map(({ x, z, width, height, depth }) => ({
      x,
      y: height,
      z,
      size: [width + 1, 4, depth + 1],
      colour: pick(random, ROOF_COLOURS),
    })),
  );
  const trunks = createInstances(
    new CylinderGeometry(0.2, 0.3, 1, 6).translate(0, 0.5, 0),
    flatMaterial,
    trees.map((tree) => ({ ...tree, size: [1, 3, 1], colour: "#6b5341" })),
  );
  const crowns = createInstances(
    new IcosahedronGeometry(1, 1),
    flatMaterial,
    trees.map((tree) => ({ ...tree, y: 5, size: [2.6, 2.4 + random(), 2.6], colour: pick(random, LEAF_COLOURS) })),
  );

  const tile = new PlaneGeometry().rotateX(-Math.PI / 2);
  const paving = createInstances(tile, flatMaterial, [
    { x: 0, y: -0.05, z: 0, size: [2 * TOWN_EDGE, 1, 2 * TOWN_EDGE], colour: "#7d828c" },
    ...blocks.map(({ x, z, kind }): InstanceDef => ({
      x,
      z,
      size: [BLOCK_SIZE + 3, 1, BLOCK_SIZE + 3],
      colour: GROUND_COLOURS[kind],
    })),
  ]);
  paving.castShadow = false;
  const fields = new Mesh(tile, new MeshLambertMaterial({ color: GROUND_COLOURS.park }));
  fields.scale.setScalar(8 * TOWN_EDGE);
  fields.position.y = -0.3;
  return { walls, props: [roofs, trunks, crowns], ground: new Group().add(paving, fields) };
}
