// The town from above. Everything here is drawn in metres.
import { resetCanvas } from "./canvas.ts";
import type { Game } from "./game.ts";
import { getBandDistances } from "./policy.ts";
import { TIERS } from "./tiers.ts";
import { BLOCK_SIZE, blocks, houses, TOWN_EDGE, type House, type Point } from "./town.ts";

type Context = CanvasRenderingContext2D;

const BLOCK_COLOURS = { houses: "#2a3548", park: "#22553a", square: "transparent" };
const DRAWN_HOUSE_COLOUR = "#8a7355";
const BAND_COLOUR = "#f5a9c8";
const DOT_SIZES = { hidden: 1, drawn: 2 };
/** Each colour has one meaning. A walker's colour is its tier, and its size says whether it is drawn. */
const KEY = [
  ...TIERS.map(({ name, colour }) => ({ label: name, shape: "dot", colour })),
  { label: "You and your view", shape: "wedge", colour: "white" },
  { label: "Band edge", shape: "ring", colour: BAND_COLOUR },
  { label: "House drawn", shape: "block", colour: DRAWN_HOUSE_COLOUR },
  { label: "House culled", shape: "block", colour: BLOCK_COLOURS.houses },
  { label: "Park", shape: "block", colour: BLOCK_COLOURS.park },
];

function traceCircle(context: Context, { x, z }: Point, radius: number): void {
  context.beginPath();
  context.arc(x, z, radius, 0, 2 * Math.PI);
}

function fillHouse(context: Context, { x, z, width, depth }: House): void {
  context.fillRect(x - width / 2 + 0.3, z - depth / 2 + 0.3, width - 0.6, depth - 0.6);
}

function drawTown(context: Context, game: Game): void {
  for (const { x, z, kind } of blocks) {
    context.fillStyle = BLOCK_COLOURS[kind];
    context.fillRect(x - BLOCK_SIZE / 2, z - BLOCK_SIZE / 2, BLOCK_SIZE, BLOCK_SIZE);
  }
  context.fillStyle = DRAWN_HOUSE_COLOUR;
  for (const index of game.strategy.drawnHouses) fillHouse(context, houses[index]);
}

function drawFrustum(context: Context, game: Game): void {
  const { x, z } = game.eye.position;
  const [left, right] = game
    .getFrustumCorners()
    .slice(-2)
    .reverse()
    .map((corner) => Math.atan2(corner.z - z, corner.x - x));
  context.beginPath();
  context.moveTo(x, z);
  context.arc(x, z, game.eye.far, left, right);
  context.closePath();
  context.fillStyle = "#ffffff14";
  context.fill();
  context.strokeStyle = "#ffffffc0";
  context.stroke();
}

function drawBands(context: Context, game: Game): void {
  if (!game.settings.heed) return;
  context.setLineDash([3, 3]);
  context.strokeStyle = BAND_COLOUR;
  for (const distance of getBandDistances(game.settings)) {
    traceCircle(context, game.eye.position, distance);
    context.stroke();
  }
  context.setLineDash([]);
}

function drawWalkers(context: Context, game: Game): void {
  const isDrawn = game.strategy.getVisibility();
  // A pass for each tier sets the colour only five times, and puts the best tiers on top.
  for (let tier = TIERS.length - 1; tier >= 0; tier--) {
    context.fillStyle = TIERS[tier].colour;
    game.crowd.walkers.forEach((walker, index) => {
      if (walker.tier !== tier) return;
      const size = isDrawn(index) ? DOT_SIZES.drawn : DOT_SIZES.hidden;
      context.fillRect(walker.x - size / 2, walker.z - size / 2, size, size);
    });
  }
}

function drawCamera(context: Context, game: Game): void {
  traceCircle(context, game.player.camera.position, 3.5);
  context.fillStyle = "white";
  context.fill();
  context.strokeStyle = "black";
  context.stroke();
}

export function writeMapKey(list: HTMLUListElement): void {
  for (const { label, shape, colour } of KEY) {
    const symbol = document.createElement("i");
    symbol.className = shape;
    symbol.style.color = colour;
    list.appendChild(document.createElement("li")).append(symbol, label);
  }
}

export function drawMap(canvas: HTMLCanvasElement, game: Game): void {
  const { context, width, height } = resetCanvas(canvas);
  const scale = Math.min(width, height) / (2.06 * TOWN_EDGE);
  context.translate(width / 2, height / 2);
  context.scale(scale, scale);
  context.lineWidth = 1.2 / scale;
  for (const draw of [drawTown, drawFrustum, drawWalkers, drawBands, drawCamera]) draw(context, game);
}
