import assert from "node:assert/strict";
import { test } from "node:test";
import { Player } from "../src/player.ts";
import { createRng } from "../src/random.ts";
import { PITCH } from "../src/town.ts";

const STILL = { forward: 0, turn: 0 };
const SECONDS = 0.1;

test("from wherever the player leaves the route, the tour walks back and goes all the way round", () => {
  const random = createRng(5);
  for (let iteration = 0; iteration < 100; iteration++) {
    const player = new Player();
    const { position } = player.camera;
    for (let frame = 0; frame < 300; frame++) {
      const turn = frame % 50 === 0 ? random() * 2 * Math.PI : 0;
      player.update(SECONDS, { forward: 1, turn }, { tour: false, freeze: false });
    }
    const corners = [
      [-2, 3],
      [3, -3],
    ].map(([x, z]) => ({ x: x * PITCH, z: z * PITCH, isReached: false }));
    for (let frame = 0; frame < 2500; frame++) {
      const last = position.clone();
      player.update(SECONDS, STILL, { tour: true, freeze: false });
      assert.ok(position.distanceTo(last) < 1);
      for (const corner of corners) corner.isReached ||= Math.hypot(corner.x - position.x, corner.z - position.z) < 5;
    }
    assert.deepEqual(
      corners.filter(({ isReached }) => !isReached),
      [],
    );
  }
});
