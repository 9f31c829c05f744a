import assert from "node:assert/strict";
import { test } from "node:test";
import { attach } from "heed/three";
import * as THREE from "three";
import { makeFixture, makeMesh, makeWall } from "./attach-fixtures.ts";

const FRAME_SECONDS = 1 / 64;

/** A box at depth `z` whose `position.y` is its action's time, in seconds, divided by 128. */
function makeRig(z: number, onRun?: (seconds: number) => void) {
  const fixture = makeFixture();
  const { scene, renderer, camera } = fixture;
  const mesh = makeMesh(0, 0, z);
  const mixer = new THREE.AnimationMixer(mesh);
  const track = new THREE.NumberKeyframeTrack(".position[y]", [0, 128], [0, 1]);
  const action = mixer.clipAction(new THREE.AnimationClip("rise", 128, [track])).play();
  const attachment = attach(renderer, scene.add(mesh));
  attachment.addMixer(mixer, onRun);
  const runFrames = (frameCount: number, afterUpdate?: () => unknown) => {
    for (let frame = 0; frame < frameCount; frame++) {
      mixer.update(FRAME_SECONDS);
      afterUpdate?.();
      renderer.render(scene, camera);
    }
  };
  /** Stops at a frame in which the mixer is at least 4 frames behind. */
  const runUntilLate = (afterUpdate?: () => unknown) => {
    let frameCount = 0;
    while (frameCount * FRAME_SECONDS - mixer.time < 4 * FRAME_SECONDS) {
      assert.ok(frameCount++ < 40, "the mixer is not paced");
      runFrames(1, afterUpdate);
    }
    return frameCount * FRAME_SECONDS;
  };
  return {
    ...fixture,
    mesh,
    mixer,
    action,
    attachment,
    runFrames,
    runUntilLate,
    [Symbol.dispose]: () => attachment.detach(),
  };
}

test("mixers run less often far away and out of view, and lose no time", () => {
  const { scene, renderer, camera } = makeFixture();
  const attachment = attach(renderer, scene);
  const mixers = [-5, -40, -90, 30].map((z) => new THREE.AnimationMixer(makeMesh(0, 0, z)));
  const runs = mixers.map(() => new Set<number>());
  for (const mixer of mixers) {
    scene.add(mixer.getRoot() as THREE.Object3D);
    attachment.addMixer(mixer);
  }
  for (let frame = 0; frame < 84; frame++) {
    mixers.forEach((mixer, i) => frame < 20 || runs[i].add(mixer.time));
    mixers.forEach((mixer) => mixer.update(1 / 64));
    renderer.render(scene, camera);
  }
  [64, 32, 16, 4].forEach((count, i) => assert.ok(runs[i].size - count <= 1 && runs[i].size >= count));
  mixers[3].setTime(84 / 64);
  assert.equal(mixers[3].time, 84 / 64);
  assert.throws(() => attachment.addMixer(mixers[0]), /already/);
  attachment.detach();
  assert.deepEqual(new Set(mixers.map((mixer) => mixer.time)), new Set([84 / 64]));
});

test("a mixer runs in every frame if it brings a part into view, or moves a camera or nothing drawn", () => {
  const { scene, renderer, camera } = makeFixture();
  using attachment = attach(renderer, scene);
  const car = makeMesh(0, 0, 0);
  const roots = [[car], [makeMesh(0, 0, 0), new THREE.PerspectiveCamera()], [new THREE.Bone()]].map((parts) =>
    new THREE.Group().add(...parts),
  );
  const mixers = roots.map((root) => new THREE.AnimationMixer(root.translateZ(200)));
  scene.add(...roots);
  mixers.forEach((mixer) => attachment.addMixer(mixer));
  assert.equal(car.geometry.boundingBox, null);
  car.position.z = -205;
  for (let frame = 1; frame <= 40; frame++) {
    mixers.forEach((mixer) => mixer.update(1));
    renderer.render(scene, camera);
    mixers.forEach((mixer) => assert.equal(mixer.time, frame));
  }
});

test("an action that starts between a mixer's runs is charged only the time since", () => {
  const { scene, renderer, camera } = makeFixture();
  using attachment = attach(renderer, scene);
  const root = makeMesh(0, 0, 30);
  const mixer = new THREE.AnimationMixer(root);
  scene.add(root);
  attachment.addMixer(mixer);
  let hasPendingTime = false as boolean;
  const actions = Array.from({ length: 40 }, (_, frame) => {
    hasPendingTime ||= mixer.time < frame;
    const action = mixer.clipAction(new THREE.AnimationClip("", 100, [])).play();
    mixer.update(1);
    renderer.render(scene, camera);
    return action.time > 0 ? action.play() : action;
  });
  assert.ok(hasPendingTime);
  attachment.removeMixer(mixer);
  actions.forEach((action, i) => assert.equal(action.time, actions.length - i));
});

test("an offset that the game adds after each update does not accumulate", () => {
  for (const [z, idleFrameCount] of [
    [50, 0],
    [-90, 20],
    [-90, 21],
    [-90, 22],
    [-90, 23],
  ]) {
    using rig = makeRig(z);
    rig.runFrames(idleFrameCount);
    rig.runFrames(20, () => {
      rig.mesh.position.y += 0.5;
      assert.ok(Math.abs(rig.mesh.position.y - 0.5 - rig.action.time / 128) < 1e-6);
    });
  }
});

test("a skipped update leaves alone a property that a run would leave alone", () => {
  using rig = makeRig(-90);
  rig.action.paused = true;
  rig.runFrames(12);
  rig.mesh.position.y = 3;
  rig.runFrames(12, () => assert.equal(rig.mesh.position.y, 3));
});

test("onRun follows each run with its seconds, and its pose holds until the next", () => {
  const runSeconds: number[] = [];
  using rig = makeRig(-90, (seconds) => {
    runSeconds.push(seconds);
    rig.mesh.position.y += 2;
  });
  rig.runFrames(40, () => {
    assert.ok(Math.abs(rig.mesh.position.y - 2 - rig.action.time / 128) < 1e-6);
    assert.equal(
      runSeconds.reduce((sum, seconds) => sum + seconds),
      rig.mixer.time,
    );
    rig.mesh.position.y += 0.5;
  });
  assert.equal(runSeconds.at(-1), 4 * FRAME_SECONDS);
  assert.throws(() => rig.attachment.addMixer(rig.mixer, 1 as never), /onRun: expected a function, got 1/);
});

test("a mixer behind an occluder runs at the hidden rate, unless its rig shows through walls", () => {
  for (const depthTest of [true, false]) {
    using rig = makeRig(-15);
    const [wall, times] = [makeWall(), new Set<number>()];
    rig.scene.add(wall);
    rig.attachment.addOccluder(wall);
    rig.mesh.material.depthTest = depthTest;
    rig.runFrames(16);
    rig.runFrames(64, () => times.add(rig.mixer.time));
    assert.ok(depthTest ? times.size <= 5 : times.size === 64, String(times.size));
  }
});

test("time passes at the speed that the mixer and the action had then", () => {
  type Rig = ReturnType<typeof makeRig>;
  const speedSetters: ((rig: Rig, speed: number) => unknown)[] = [
    ({ mixer }, speed) => (mixer.timeScale = speed),
    ({ action }, speed) => (action.timeScale = speed),
    ({ action }, speed) => (action.paused = speed === 0),
    ({ action }, speed) => (action.enabled = speed !== 0),
  ];
  for (const setSpeed of speedSetters) {
    using rig = makeRig(50);
    for (let cycle = 0; cycle < 20; cycle++) {
      setSpeed(rig, 1);
      rig.runFrames(2);
      setSpeed(rig, 0);
      rig.runFrames(5);
    }
    const { timeScale } = rig.mixer;
    rig.attachment.removeMixer(rig.mixer);
    assert.deepEqual([rig.action.time, rig.mixer.timeScale], [40 * FRAME_SECONDS, timeScale], String(setSpeed));
  }
});

test("an action whose speed changes in every frame keeps its time, and stays paced", () => {
  let runCount = 0;
  using rig = makeRig(50, () => runCount++);
  for (let frame = 1; frame <= 40; frame++) {
    rig.action.timeScale = frame;
    rig.runFrames(1);
  }
  rig.attachment.removeMixer(rig.mixer);
  assert.deepEqual([rig.action.time, runCount <= 5], [820 * FRAME_SECONDS, true]);
});

test("an action that the game seeks is not charged the time before", () => {
  using rig = makeRig(50);
  rig.runUntilLate();
  rig.action.time = 7;
  rig.runFrames(3);
  rig.attachment.removeMixer(rig.mixer);
  assert.equal(rig.action.time, 7 + 3 * FRAME_SECONDS);
});

test("a rig has its current pose in the first frame in which a camera or a light sees it", () => {
  const reveals: ((rig: ReturnType<typeof makeRig>) => unknown)[] = [
    ({ camera }) => (camera.rotation.y = Math.PI),
    ({ scene }) => scene.add(Object.assign(new THREE.PointLight(), { castShadow: true })),
  ];
  for (const reveal of reveals) {
    using rig = makeRig(50);
    rig.mesh.castShadow = true;
    const seconds = rig.runUntilLate();
    const drawnHeights: number[] = [];
    rig.renderer.renderBufferDirect = (...args) => drawnHeights.push(args[4].matrixWorld.elements[13]);
    reveal(rig);
    rig.renderer.render(rig.scene, rig.camera);
    assert.deepEqual(drawnHeights, [seconds / 128]);
  }
});

test("catching up during a render keeps the game's overrides, and defers events", () => {
  using rig = makeRig(50);
  rig.runUntilLate(() => (rig.mesh.position.y = 3));
  let eventCount = 0;
  rig.action.getClip().duration = rig.action.time + FRAME_SECONDS;
  rig.mixer.addEventListener("loop", () => eventCount++);
  rig.camera.rotation.y = Math.PI;
  const { time } = rig.mixer;
  rig.renderer.render(rig.scene, rig.camera);
  assert.ok(rig.mixer.time > time);
  assert.deepEqual([rig.mesh.matrixWorld.elements[13], eventCount], [3, 0]);
  rig.mixer.update(0);
  assert.equal(eventCount, 1);
});
