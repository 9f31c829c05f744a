import { WebGLRenderer } from "three";

const noop = (): undefined => undefined;
let commandBuffer = new Uint8Array(0);

/** A browser copies what is uploaded, so that much of the cost is kept. */
function bufferSubData(_target: unknown, _offset: number, array: Float32Array, start = 0, count = array.length): void {
  const { buffer, byteOffset, byteLength } = array.subarray(start, start + count);
  if (commandBuffer.length < byteLength) commandBuffer = new Uint8Array(2 * byteLength);
  commandBuffer.set(new Uint8Array(buffer, byteOffset, byteLength));
}

const stubs: Record<string, unknown> = {
  VERSION: "VERSION",
  bufferSubData,
  getParameter: (name: unknown) => (name === "VERSION" ? "WebGL 2.0" : 4096),
  getContextAttributes: () => ({}),
  getShaderPrecisionFormat: () => ({ precision: 23 }),
  getExtension: (name: string) => (name === "EXT_color_buffer_float" ? {} : null),
};

/** three.js's own WebGLRenderer in Node. It does all that comes before a draw call, and then calls `draw`. */
export function makeStubRenderer(draw: WebGLRenderer["renderBufferDirect"] = noop): WebGLRenderer {
  const context = new Proxy(stubs, {
    get: (_, name: string) => stubs[name] ?? (name.startsWith("create") ? () => ({}) : /^[a-z]/.test(name) ? noop : 0),
  });
  const canvas = { width: 640, height: 360, style: {}, addEventListener: noop, removeEventListener: noop };
  const renderer = new WebGLRenderer({ canvas, context } as never);
  renderer.renderBufferDirect = draw;
  return renderer;
}
