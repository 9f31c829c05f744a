export interface CanvasSurface {
  context: CanvasRenderingContext2D;
  width: number;
  height: number;
}

/** Clears a canvas and matches it to the display. Drawing is then in CSS pixels. */
export function resetCanvas(canvas: HTMLCanvasElement): CanvasSurface {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pixelWidth = Math.round(width * devicePixelRatio);
  const pixelHeight = Math.round(height * devicePixelRatio);
  if (canvas.width !== pixelWidth) canvas.width = pixelWidth;
  if (canvas.height !== pixelHeight) canvas.height = pixelHeight;
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser has no 2D canvas");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  return { context, width, height };
}
