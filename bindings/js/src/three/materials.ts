// What a material's settings mean for hiding things.
import { LessDepth, LessEqualDepth, Material, NoBlending, NormalBlending, type Object3D } from "three";

/** The settings that only some kinds of material have. */
interface AnyMaterial extends Material {
  isShaderMaterial?: boolean;
  isNodeMaterial?: boolean;
  isSpriteNodeMaterial?: boolean;
  isShadowMaterial?: boolean;
  wireframe?: boolean;
  transmission?: number;
  displacementMap?: unknown;
  sizeAttenuation?: boolean;
}

const MOVING_NODES = ["positionNode", "vertexNode", "geometryNode", "depthNode"];
const DISCARDING_NODES = ["fragmentNode", "maskNode", "alphaTestNode", "transmissionNode", "backdropNode"];

function hasNode(material: AnyMaterial, names: string[]): boolean {
  return material.isNodeMaterial === true && names.some((name) => Reflect.get(material, name));
}

export function getMaterials(object: Object3D): readonly Material[] {
  const { material = [] } = object as { material?: Material | Material[] };
  return Array.isArray(material) ? material : [material];
}

/** Whether the shader is the game's own, and so may do anything: a node can even render a mirror. */
export function hasCustomShader(material: AnyMaterial): boolean {
  const { prototype } = Material;
  const hasCallback =
    material.onBeforeCompile !== prototype.onBeforeCompile || material.onBeforeRender !== prototype.onBeforeRender;
  const nodeNames = material.isNodeMaterial ? Object.keys(material).filter((name) => name.endsWith("Node")) : [];
  return material.isShaderMaterial === true || hasCallback || hasNode(material, nodeNames);
}

/** Whether it may draw somewhere other than on the geometry's triangles. */
export function drawsOutsideGeometry(material: AnyMaterial): boolean {
  return (
    Boolean(material.displacementMap || material.wireframe || material.isSpriteNodeMaterial) ||
    hasNode(material, MOVING_NODES)
  );
}

/** Whether its size is set on screen, so that no bounds in the world hold it. */
export function isSizedOnScreen(material: AnyMaterial): boolean {
  return material.sizeAttenuation === false;
}

/** Whether whatever is nearer covers it. */
export function hasStandardDepthTest({ depthTest, depthFunc }: Material): boolean {
  return depthTest && (depthFunc === LessEqualDepth || depthFunc === LessDepth);
}

/** Whether it colours any pixel. */
export function isSeen(material: Material): boolean {
  return material.visible && material.colorWrite;
}

/**
 * Whether it replaces the colour and the depth of every pixel of its triangles, as far as its settings tell. A stand-in
 * is not meant to be drawn, so it need write neither.
 */
export function isSolid(material: AnyMaterial, isStandIn: boolean): boolean {
  const blends = material.transparent || (material.blending !== NormalBlending && material.blending !== NoBlending);
  const hasHoles = material.alphaTest > 0 || material.alphaHash || material.alphaToCoverage;
  const isMasked = material.stencilWrite || Boolean(material.clippingPlanes?.length);
  const isClear = Boolean(material.transmission) || material.isShadowMaterial === true;
  const writes = isStandIn || (isSeen(material) && material.depthWrite && hasStandardDepthTest(material));
  return (
    writes &&
    !(
      blends ||
      hasHoles ||
      isMasked ||
      isClear ||
      drawsOutsideGeometry(material) ||
      hasNode(material, DISCARDING_NODES)
    )
  );
}
