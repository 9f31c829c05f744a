import assert from "node:assert/strict";
import { test } from "node:test";
import { GCProfiler, getHeapSpaceStatistics, type HeapSpaceStatistics } from "node:v8";
import { about, Budget, Culler, DepthBuffer, DetailList, FloatBuffer, Group, Interest, OccluderScene } from "heed";
import { Queue, Scheduler, Throttle, World } from "heed";
import { assertRejected, bands, collect, growMemory, occludedView, packSpheresAhead } from "./fixtures.ts";
import { point, view, wall } from "./fixtures.ts";

test("getters and lists outlive growth, and a detached array is rejected", () => {
  using spheres = new FloatBuffer(8);
  using culler = new Culler();
  using group = new Group();
  const before = spheres.array;
  before.set(packSpheresAhead(-5, 5));
  culler.cull(view, { spheres: before });
  const indices = culler.indices;
  const events = group.update(view, spheres);
  growMemory();
  assert.deepEqual([before.length, indices.length], [0, 0]);
  assert.deepEqual([Array.from(spheres.array), culler.indices[0]], [packSpheresAhead(-5, 5), 1]);
  const visible = collect(events, (event) => {
    growMemory();
    return event.isVisible;
  });
  assert.deepEqual(visible, [false, true]);
  assert.throws(() => group.update(view, before), /detached/);
});

test("an array in the memory is still read when the same call grows it", () => {
  const count = about().memoryBytes / 16;
  using boxes = new FloatBuffer(count * 6);
  using culler = new Culler();
  const before = about().memoryBytes;
  assert.equal(culler.cull({}, { spheres: new Float32Array(count * 4), boxes: boxes.array }), count);
  assert.ok(about().memoryBytes > before);
});

test("running out of memory is an ordinary error", () => {
  assertRejected("OUT_OF_MEMORY", () => new FloatBuffer(2 ** 30));
  assert.throws(() => new Group({ capacity: 2 ** 29 }), { message: /^out of memory/ });
});

test("any use after dispose throws", () => {
  const world = new World();
  const [floats, culler, group, scene] = [new FloatBuffer(4), new Culler(), new Group(), new OccluderScene()] as const;
  const [depths, scheduler, queue, budget] = [
    new DepthBuffer(),
    new Scheduler(),
    new Queue(),
    new Budget(world),
  ] as const;
  const [events, matches] = [world.update(), world.query({})];
  world.occluders.dispose();
  world.occluders.addBox(wall);
  for (const resource of [world, floats, culler, group, scene, depths, scheduler, queue, budget]) {
    resource.dispose();
    resource.dispose();
  }
  using liveGroup = new Group();
  for (const use of [
    ...[() => world.update(), () => world.occluders.addBox(wall), () => events.count, () => matches.slots],
    ...[() => floats.array, () => culler.indices, () => group.isVisible(0), () => scene.getStats()],
    ...[() => depths.getStats(), () => scheduler.ticks, () => queue.count, () => budget.update(1)],
    ...[() => liveGroup.update(view, floats), () => new Budget(world)],
  ]) {
    assert.throws(use, /has been disposed/);
  }
});

function getNewSpaceBytes(): number {
  return getHeapSpaceStatistics().find((space) => space.space_name === "new_space")?.space_used_size ?? NaN;
}

function findNewSpaceBytes(spaces: HeapSpaceStatistics[]): number {
  return spaces.find((space) => space.spaceName === "new_space")?.spaceUsedSize ?? NaN;
}

/** Returns the bytes that one frame allocates, including those that garbage collections free during the sample. */
function measureBytesPerFrame(runFrame: (frame: number) => void): number {
  const frameCount = 2000;
  const profiler = new GCProfiler();
  profiler.start();
  const before = getNewSpaceBytes();
  for (let frame = 0; frame < frameCount; frame++) {
    runFrame(frame);
  }
  let bytes = getNewSpaceBytes() - before;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += findNewSpaceBytes(beforeGC.heapSpaceStatistics) - findNewSpaceBytes(afterGC.heapSpaceStatistics);
  }
  return bytes / frameCount;
}

/** V8 boxes numbers until it has optimised the code, so this waits for three consecutive samples below the limit. */
function assertGarbageBelow(bytesPerFrame: number, runFrame: (frame: number) => void): void {
  const samples: number[] = [];
  const isSettled = () => samples.slice(-3).filter((bytes) => bytes < bytesPerFrame).length === 3;
  while (samples.length < 100 && !isSettled()) {
    samples.push(measureBytesPerFrame(runFrame));
  }
  assert.ok(isSettled(), `bytes per frame: ${samples.slice(-5).join(", ")}`);
}

test("a steady frame makes no garbage", () => {
  using world = new World({ bands });
  using budget = new Budget(world, { preset: "game" });
  using group = new Group({ bands });
  using culler = new Culler();
  using throttle = new Throttle();
  using interest = new Interest(world);
  using list = new DetailList({ tables: [{ sizes: [0.1, 0], fade: 0.5 }] });
  const spheres = new Float32Array(packSpheresAhead(...Array.from({ length: 50 }, (_, i) => i)));
  const input = { spheres, tableIndices: new Uint16Array(50) };
  const ids = world.addSpheres(spheres);
  const viewId = world.addView(view);
  const choices = { occlusionMode: "strict", ignoreAxis: "y", exact: true, tags: 1 } as const;
  const fullView = {
    ...occludedView,
    ...choices,
    occlusionLimit: 1000,
    detailBias: 1.5,
    margin: 0.5,
    distanceScale: 0.9,
  };
  const filter = { visible: true };
  const observer = { target: ids[1], ignoreAxis: "y", distanceScale: 0.5 } as const;
  const client = interest.addObserver(observer);
  const [walkers, positions] = [[interest.addObserver()], new Float32Array([0.5, 0, 0])];
  const row = new Float32Array(packSpheresAhead(70));
  budget.add(ids);
  interest.setPayload(ids, 10);
  world.setTableIndex(ids, 0);
  world.setRows(0, world.addSpheres(row));
  let visits = 0;
  const visit = () => visits++;
  // The engine may box one number, in 16 bytes, depending on what it inlines. Any object takes more.
  assertGarbageBelow(20, (frame) => {
    spheres[2] = frame % 2 === 0 ? 5 : -5;
    culler.cull(view, input);
    group.update(view, spheres).forEach(visit);
    world.moveSpheres(ids, spheres);
    world.moveSphereRows(0, row);
    world.setView(viewId, fullView);
    world.update().forEach(visit);
    world.query(filter);
    culler.cullToDraws(view, input, list).forEach(visit);
    world.fillDetailList(viewId, list).forEach(visit);
    visits += Math.min(list.indices.length, list.fades.length, 1);
    interest.setObserver(client, observer);
    interest.moveObservers(walkers, positions);
    interest.update().forEach(visit);
    interest.getObserverEvents(client).forEach(visit);
    interest.query(client);
    interest.listObservers(ids[0]).forEach(visit);
    interest.pickSends(client, 100).forEach(visit);
    (frame % 2 === 0 ? budget.update(16) : budget.updateWithRealTime(8, 16)).forEach(visit);
    budget.getTicks(0).forEach(visit);
    budget.reportTier(0, 0, 1);
    throttle.update(view, spheres, 16).forEach(visit);
    throttle.getTicks(0).forEach(visit);
  });
  assert.ok(visits > 0);
});

test("shadow views, timed fades and change tracking make no garbage", () => {
  using world = new World({ bands });
  using interest = new Interest(world, { trackChanges: true });
  using list = new DetailList({ tables: [{ sizes: [0.1, 0], fadeMs: 100 }] });
  const ids = world.addSpheres(packSpheresAhead(5, 10, 20, 30));
  const [direction, up] = [point(0.5, -1, 0), point(0, 1, 0)];
  const views = [view, { light: { range: 50.5, softness: 0.01, direction, up, minHeight: -1.5, receiverTags: 1 } }];
  const client = interest.addObserver({ maxObjects: 3 });
  const [weights, isFirst] = [new Float32Array(4).fill(0.5), new Uint8Array(4)];
  interest.setPayload(ids, 10);
  world.setTableIndex(ids, 0);
  let visits = 0;
  const visit = () => visits++;
  assertGarbageBelow(20, (frame) => {
    list.setFrameTime(16);
    if (frame % 8 === 0) list.snap();
    world.cullToDraws(views, list).forEach(visit);
    interest.setInstance(ids, 0);
    interest.setHidden(client, ids, frame % 4 === 0);
    interest.setWeight(client, ids, weights);
    interest.markChanged(ids, 2);
    interest.update();
    interest.pickSends(client, 100).forEach(visit);
    interest.requeueSends(client, ids, isFirst);
  });
  assert.ok(visits > 0);
});

test("for…of makes an iterator, and no garbage for each entry", () => {
  using world = new World();
  using budget = new Budget(world);
  world.addView({});
  budget.addChannel({ visibleTiers: [0] });
  budget.add(world.addSpheres(new Float32Array(4 * 50)));
  const [events, matches] = [world.update(), world.query({})];
  budget.update(16);
  const ticks = budget.getTicks(0);
  assert.deepEqual([events.count, matches.count, ticks.count], [50, 50, 50]);
  let sum = 0;
  assertGarbageBelow(200, () => {
    for (const event of events) sum += event.slot & 1;
    for (const id of matches) sum += id & 1;
    for (const tick of ticks) sum += tick.slot & 1;
  });
  assert.ok(sum > 0);
});
