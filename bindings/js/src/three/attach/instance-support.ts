// Which instanced meshes draw the same pixels when their instances are culled singly and renumbered.
import type { BufferAttribute, InstancedBufferAttribute, InstancedMesh, Material } from "three";
import { HAS_FIXED_WEBGPU_COUNT } from "../instance-drawing.js";
import { drawsOutsideGeometry, getMaterials, hasCustomShader } from "../materials.js";
import { isRigid } from "../mesh-occluders.js";
import { hasRenderCallback, hasShadowCallback } from "./callbacks.js";
import { findRedirection, type Pass } from "./pass.js";
import { hasDefaultFrustumTest } from "./scene-node.js";

/** Below this many vertices in all instances together, drawing them costs less than culling them. */
const MIN_VERTEX_COUNT = 8192;
/** Below this many vertices in one instance, drawing it costs less than bounding it again in every render. */
const MIN_MOVING_VERTEX_COUNT = 256;

function getVertexCount({ geometry }: InstancedMesh): number {
  return (geometry.index ?? (geometry.attributes.position as BufferAttribute | undefined))?.count ?? 0;
}

export function isWorthCulling(mesh: InstancedMesh): boolean {
  return mesh.count > 1 && mesh.count * getVertexCount(mesh) >= MIN_VERTEX_COUNT;
}

export function isWorthCullingWhileMoving(mesh: InstancedMesh): boolean {
  return getVertexCount(mesh) >= MIN_MOVING_VERTEX_COUNT;
}

function isPlainAttribute(attribute: InstancedBufferAttribute, count: number): boolean {
  const isOnCpu = attribute.array instanceof Float32Array && !("isStorageInstancedBufferAttribute" in attribute);
  return isOnCpu && attribute.meshPerAttribute === 1 && attribute.array.length >= count * attribute.itemSize;
}

function hasInstancedAttribute({ geometry }: InstancedMesh): boolean {
  return Object.values(geometry.attributes).some((each) => "meshPerAttribute" in ("data" in each ? each.data : each));
}

/** The materials that may draw the mesh. The override of WebGPURenderer's shadow pass follows the mesh's own. */
function listMaterials(mesh: InstancedMesh, { scene, isShadow }: Pass): Material[] {
  const others = isShadow ? [mesh.customDepthMaterial, mesh.customDistanceMaterial] : [scene.overrideMaterial];
  return [...getMaterials(mesh), ...others.filter((material) => !!material)];
}

/** Why the pass must draw all of the mesh's instances. */
export function findInstanceBlocker(mesh: InstancedMesh, pass: Pass): string | undefined {
  const { instanceMatrix, instanceColor, count } = mesh;
  const materials = listMaterials(mesh, pass);
  if (!mesh.frustumCulled) return "frustumCulled is false";
  if (!hasDefaultFrustumTest(mesh) || "occlusionTest" in mesh) return "it has its own visibility test";
  if (!mesh.boundingSphere) return "three.js has yet to compute its boundingSphere";
  if (hasRenderCallback(mesh) || hasShadowCallback(mesh)) return "it has a render or shadow callback";
  if (materials.some(hasCustomShader)) return "a custom shader may move its vertices or read the instance index";
  if (!isRigid(mesh) || mesh.morphTexture) return "it has morph targets or instanced geometry";
  if (materials.some(drawsOutsideGeometry)) return "its material is displaced or a wireframe";
  if (hasInstancedAttribute(mesh)) return "its geometry has instanced attributes";
  if (!isPlainAttribute(instanceMatrix, count) || (instanceColor && !isPlainAttribute(instanceColor, count))) {
    return "instanceMatrix or instanceColor is not a Float32Array with an item for each instance";
  }
  if (HAS_FIXED_WEBGPU_COUNT && "isWebGPURenderer" in pass.renderer) return "WebGPURenderer is older than r180";
  return findRedirection(pass);
}
