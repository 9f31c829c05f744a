// The field as the instances of one mesh.
import { InstancedMesh2 } from "@three.ez/instanced-mesh";
import { InstancedMesh, Matrix4, type BufferGeometry, type Material, type WebGLRenderer } from "three";
import type { Field } from "./field.ts";

export function makeInstancedMesh(
  { count, spheres }: Field,
  geometry: BufferGeometry,
  material: Material,
): InstancedMesh {
  const mesh = new InstancedMesh(geometry, material, count);
  const matrix = new Matrix4();
  for (let i = 0; i < count; i++) {
    const [x, y, z, radius] = spheres.subarray(i * 4, i * 4 + 4);
    mesh.setMatrixAt(i, matrix.makeScale(radius, radius, radius).setPosition(x, y, z));
  }
  return mesh;
}

/** Call `computeBVH` on the result. A BVH of no margin and no sorting is its set-up for static instances. */
export function makeInstancedMesh2(source: InstancedMesh, renderer: WebGLRenderer): InstancedMesh2 {
  const mesh = new InstancedMesh2(source.geometry, source.material, { capacity: source.count, renderer });
  const matrix = new Matrix4();
  mesh.addInstances(source.count);
  for (let i = 0; i < source.count; i++) {
    source.getMatrixAt(i, matrix);
    mesh.setMatrixAt(i, matrix);
  }
  return mesh;
}
