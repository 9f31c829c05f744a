// The time of single calls through the binding, on the field.
import assert from "node:assert/strict";
import { DetailList, FloatBuffer, Interest, Throttle, transformBoxes, transformSpheres, World, type View } from "heed";
import { CameraView } from "heed/three";
import { Matrix4 } from "three";
import { makeCamera, makeField, setCameraPose, type Field } from "./field.ts";
import { getCpuMicroseconds, type Figures } from "./harness.ts";

type Calls = Record<string, () => unknown>;

const WARM_UP_US = 100_000;
const SAMPLE_US = 10_000;
const SAMPLE_COUNT = 9;
const FRAME_MS = 16;
const PACKET_SENDS = 30;
const PROXY_CELL_SIZE = 16;
const sizes = [0.1, 0.02, 0.004];

function measureBatchUs(call: () => unknown, callCount: number): number {
  const start = getCpuMicroseconds();
  for (let i = 0; i < callCount; i++) call();
  return getCpuMicroseconds() - start;
}

/** Returns the median time of `call`, in batches that are long enough for the clock's resolution. */
function measureCallNs(call: () => unknown): number {
  let callCount = 1;
  for (let totalUs = 0; totalUs < WARM_UP_US;) {
    const batchUs = measureBatchUs(call, callCount);
    totalUs += batchUs;
    if (batchUs < SAMPLE_US) callCount *= 2;
  }
  const samples = Float64Array.from({ length: SAMPLE_COUNT }, () => measureBatchUs(call, callCount));
  return (samples.sort()[SAMPLE_COUNT >> 1] * 1000) / callCount;
}

/** Returns a function that advances the camera by one frame, in a cycle of 600, and returns its view. */
function makeViewSource(field: Field): () => View {
  const [camera, view] = [makeCamera(field), new CameraView()];
  let frame = 0;
  return () => {
    setCameraPose(camera, Math.abs((frame++ % 600) - 300));
    return view.follow(camera);
  };
}

/** Adds a proxy for the objects in each cell of a grid, and returns the proxies with their children. */
function addProxies(world: World, ids: Float64Array, { spheres }: Field): { proxy: number; children: number[] }[] {
  const getCellCenter = (coordinate: number) => (Math.floor(coordinate / PROXY_CELL_SIZE) + 0.5) * PROXY_CELL_SIZE;
  const getCenter = (i: number) => ({ x: getCellCenter(spheres[4 * i]), y: 0, z: getCellCenter(spheres[4 * i + 2]) });
  const cells = Object.groupBy(ids.keys(), (i) => JSON.stringify(getCenter(i)));
  return Object.values(cells).map((indices = []) => ({
    proxy: world.add({ center: getCenter(indices[0]), radius: PROXY_CELL_SIZE + 2 }, { isStatic: true }),
    children: indices.map((i) => ids[i]),
  }));
}

function makeDrawCalls(field: Field): Calls {
  const getNextView = makeViewSource(field);
  const [world, proxyWorld] = [new World(), new World()];
  const [, proxyIds] = [world, proxyWorld].map((owner) => {
    const ids = owner.addSpheres(field.spheres, { isStatic: true });
    owner.setTableIndex(ids, 0);
    return ids;
  });
  const groups = addProxies(proxyWorld, proxyIds, field);
  const setProxies = () => groups.forEach(({ proxy, children }) => proxyWorld.setProxy(proxy, 0.3, children));
  setProxies();
  world.optimize();
  proxyWorld.optimize();
  const makeCull = (owner: World, list: DetailList, ...shadowViews: View[]) => {
    const views = [getNextView(), ...shadowViews];
    assert.ok(owner.cullToDraws(views, list).count > 0);
    return () => {
      views[0] = getNextView();
      list.setFrameTime(FRAME_MS);
      owner.cullToDraws(views, list);
    };
  };
  const makeList = (fadeMs = 0) => new DetailList({ tables: [{ sizes, fadeMs }] });
  const light = { range: 100, direction: { x: 1, y: -2, z: 1 }, up: { x: 0, y: 1, z: 0 }, minHeight: -12 };
  const list = makeList(300);
  return {
    follow_camera: getNextView,
    cull_to_draws: makeCull(world, makeList()),
    cull_to_draws_unlit_view: makeCull(world, makeList(), {}),
    cull_to_draws_shadow_view: makeCull(world, makeList(), { light }),
    cull_to_draws_timed_fades: makeCull(world, list),
    cull_to_draws_proxies: makeCull(proxyWorld, makeList()),
    set_all_proxies: setProxies,
    set_frame_time: () => list.setFrameTime(FRAME_MS),
    snap: () => list.snap(),
  };
}

function makeInterestCalls(field: Field): Calls {
  const world = new World({ bands: { distances: [field.far] } });
  const interest = new Interest(world, { trackChanges: true });
  const ids = world.addSpheres(field.spheres);
  const client = interest.addObserver();
  interest.setPayload(ids, 40);
  world.update();
  interest.update();
  const packet = Float64Array.from(interest.pickSends(client, 40 * PACKET_SENDS), (send) => send.id);
  assert.ok(packet.length > 0);
  const subset = ids.subarray(0, ids.length / 100);
  let [isHidden, instance] = [false, 0];
  return {
    mark_changed: () => interest.markChanged(ids),
    requeue_sends: () => interest.requeueSends(client, packet, false),
    set_hidden: () => interest.setHidden(client, subset, (isHidden = !isHidden)),
    set_weight: () => interest.setWeight(client, subset, 2),
    set_instance: () => interest.setInstance(ids, (instance ^= 1)),
  };
}

function makeArrayCalls(field: Field): Calls {
  const getNextView = makeViewSource(field);
  const throttle = new Throttle();
  const transforms = new Float32Array(field.count * 16);
  const matrix = new Matrix4();
  for (let i = 0; i < field.count; i++) {
    matrix.makeTranslation(field.spheres[4 * i], 0, field.spheres[4 * i + 2]).toArray(transforms, 16 * i);
  }
  const [spheres, boxes] = [new FloatBuffer(field.count * 4), new FloatBuffer(field.count * 6)];
  const [sphere, box] = [Float32Array.of(0, 0, 0, 1), Float32Array.of(-1, -1, -1, 1, 1, 1)];
  return {
    throttle_update: () => throttle.update(getNextView(), field.spheres, FRAME_MS),
    transform_spheres: () => transformSpheres(sphere, transforms, spheres),
    transform_boxes: () => transformBoxes(box, transforms, boxes),
  };
}

/** Returns each call's time on a field of `count` objects. */
export function benchmarkCalls(title: string, count: number): Figures {
  const field = makeField(count);
  const figures: Figures = {};
  for (const makeCalls of [makeDrawCalls, makeInterestCalls, makeArrayCalls]) {
    for (const [name, call] of Object.entries(makeCalls(field))) {
      figures[`${title}.${name}_ns`] = measureCallNs(call);
    }
  }
  return figures;
}
