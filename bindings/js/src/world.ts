import { setBands, marshalBands, type Bands } from "./bands.js";
import type { Camera } from "./camera.js";
import { readDepthImage, type DepthPicture } from "./depth-buffer.js";
import type { DrawBatch, DetailList } from "./detail-list.js";
import { check, HeedError, type InvalidElement } from "./error.js";
import type { Floats } from "./float-buffer.js";
import { marshalFrustum } from "./geometry.js";
import { countIds, IdCodec, type Id, type Ids } from "./ids.js";
import { findDuplicateId, findElement, findIndex, findInvalidBounds, readElement } from "./invalid-elements.js";
import { OccluderScene } from "./occluder-scene.js";
import { FilteredRecords, type List } from "./records.js";
import { Resource } from "./resource.js";
import { isSphere, marshalBounds, marshalVec3, type Bounds, type Vec3 } from "./shapes.js";
import { bandOf, isVisible, marshalFilter, type Filter, type State } from "./states.js";
import { marshalView, marshalViews, type View } from "./view.js";
import { at, C, sizeOf } from "./wasm/abi.js";
import { BOX_FLOATS, copyBytesOut, copyFloatsOut, countItems, SPHERE_FLOATS } from "./wasm/arrays.js";
import { marshalFloats, marshalInteger, marshalTableIndices, marshalUserData } from "./wasm/arrays.js";
import { create } from "./wasm/create.js";
import { wasm } from "./wasm/instance.js";
import { getFields, getI32, getU32, getU64, getU8, setF32, setU32 } from "./wasm/memory.js";
import { requireUint32 } from "./wasm/numbers.js";
import { allocateScratch, allocateSizedScratch } from "./wasm/scratch.js";
import { getFlagBits, getObject, marshalObjectDef } from "./world-objects.js";
import type { ObjectFlags, ObjectOptions, WorldObject } from "./world-objects.js";
import { getExplanation, Matches, WorldEvent } from "./world-results.js";
import type { Explanation, ViewStats, WorldStats } from "./world-results.js";

/** How to make a world. */
export interface WorldOptions {
  bands?: Bands | undefined;
  /** Objects to reserve memory for. */
  sphereCapacity?: number;
  boxCapacity?: number;
  /** The approximate maximum number of objects that one update moves into the tree, and out of it. The default is 4096. */
  upkeepBudget?: number;
  /** Keeps moving objects in the tree too. Queries by shape then skip them, but each move costs many times as much. */
  indexMovers?: boolean;
}

/** Which objects a query by state lists. */
export interface WorldFilter extends Filter {
  /** The default is the combination of the views that count. */
  view?: Id | undefined;
  /** Only objects on one of these layers. The default is every object. */
  layers?: number | undefined;
}

type BulkOptions = ObjectOptions<number | ArrayLike<number>>;

const COMBINED = 0;
const DEFAULTS = {};

function createWorld({ bands, sphereCapacity = 0, boxCapacity = 0, upkeepBudget, indexMovers }: WorldOptions): number {
  return create(
    "world",
    sizeOf.worldDef,
    (def) => {
      setU32(def + at.worldDef.sphereCapacity, requireUint32(sphereCapacity, "sphereCapacity"));
      setU32(def + at.worldDef.boxCapacity, requireUint32(boxCapacity, "boxCapacity"));
      if (upkeepBudget !== undefined)
        setU32(def + at.worldDef.upkeepBudget, requireUint32(upkeepBudget, "upkeepBudget"));
      if (indexMovers) setU32(def + at.worldDef.indexMovers, 1);
      if (bands) setBands(def + at.worldDef.bands, bands);
    },
    { bands, sphereCapacity, boxCapacity },
  );
}

/**
 * Objects with stable ids, up to 256 views, and an index that skips what cannot have changed. It copies all that it
 * is given. Where a view is optional, the default is the combined state: visible in any view, and the nearest band.
 * Disposing it frees its occluders, and makes a budget or an interest on it fail to update.
 */
export class World extends Resource {
  /** @internal */
  readonly objectIds = new IdCodec();
  /** @internal */
  readonly viewIds = new IdCodec();
  /** The occluders, which hide things in every view that has a resolution. */
  readonly occluders: OccluderScene;
  readonly #events = this.#createEventList();
  readonly #viewEvents = new Map<Id, FilteredRecords<WorldEvent>>();
  readonly #matches = new Matches(this, this.objectIds);

  constructor(options?: WorldOptions);
  /** @internal */
  constructor(options: undefined, owner: Resource, address: number);
  constructor(options: WorldOptions = {}, owner?: Resource, address?: number) {
    super(address ?? createWorld(options), owner);
    this.occluders = new OccluderScene(this, wasm.heed_world_get_scene(this.getAddress()));
  }

  /** Reserves capacity for this many objects in all. */
  reserve(sphereCapacity: number, boxCapacity: number): void {
    const result = wasm.heed_world_reserve(
      this.beginCall(),
      requireUint32(sphereCapacity, "sphereCapacity"),
      requireUint32(boxCapacity, "boxCapacity"),
    );
    if (result !== C.OK) throw new HeedError(result, { sphereCapacity, boxCapacity });
  }

  /** Takes effect in the next update. */
  setBands(bands: Bands): void {
    const result = wasm.heed_world_set_bands(this.beginCall(), marshalBands(bands));
    if (result !== C.OK) throw new HeedError(result, { bands });
  }

  /** Brings every state up to date, and returns the combined events. */
  update(): List<WorldEvent> {
    check(wasm.heed_world_update(this.beginCall()));
    return this.loadLists();
  }

  /** @internal Points every list at the results of the update that has just run. */
  loadLists(): List<WorldEvent> {
    this.#viewEvents.forEach(this.#loadViewEvents);
    return this.events;
  }

  /** For loading screens: builds the best tree at once from the static and resting objects. */
  optimize(): void {
    check(wasm.heed_world_optimize(this.beginCall()));
  }

  /** For a floating origin: adds `offset` to every object, view and occluder. */
  shift(offset: Vec3): void {
    const result = wasm.heed_world_shift(this.beginCall(), marshalVec3(offset));
    if (result !== C.OK) throw new HeedError(result, { offset });
  }

  // ---- Objects ----

  /** Adds one sphere or box. */
  add(bounds: Bounds, options: ObjectOptions = DEFAULTS): Id {
    this.beginCall();
    return this.objectIds.get(this.#add(isSphere(bounds), marshalBounds(bounds), 1, options, bounds));
  }

  /** Adds spheres of 4 numbers each, and returns their ids. */
  addSpheres(spheres: Floats, options: BulkOptions = DEFAULTS): Float64Array {
    this.beginCall();
    const count = countItems(spheres, SPHERE_FLOATS);
    return this.objectIds.getMany(
      this.#add(true, marshalFloats(spheres, count * SPHERE_FLOATS), count, options),
      count,
    );
  }

  /** Adds boxes of 6 numbers each, and returns their ids. */
  addBoxes(boxes: Floats, options: BulkOptions = DEFAULTS): Float64Array {
    this.beginCall();
    const count = countItems(boxes, BOX_FLOATS);
    return this.objectIds.getMany(this.#add(false, marshalFloats(boxes, count * BOX_FLOATS), count, options), count);
  }

  /** A removed object gets no event, and those that it has are marked. */
  remove(ids: Ids): void {
    const result = wasm.heed_world_remove_objects(this.beginCall(), this.objectIds.marshal(ids), countIds(ids));
    if (result !== C.OK) throw new HeedError(result, { ids }, this.#findInvalidId(result, ids));
  }

  /** Replaces an object's bounds, which may change their shape. */
  move(id: Id, bounds: Bounds): void {
    const move = isSphere(bounds) ? "heed_world_move_sphere" : "heed_world_move_box";
    const result = wasm[move](this.beginCall(), this.objectIds.marshal(id), marshalBounds(bounds));
    if (result !== C.OK) throw new HeedError(result, { id, bounds });
  }

  /** Gives the first `count` objects, or all, a sphere each. */
  moveSpheres(ids: ArrayLike<Id>, spheres: Floats, count = ids.length): void {
    const world = this.beginCall();
    const address = marshalFloats(spheres, requireUint32(count, "count") * SPHERE_FLOATS);
    const result = wasm.heed_world_move_spheres(
      world,
      this.objectIds.marshal(ids, count),
      address,
      count,
      sizeOf.sphere,
    );
    if (result !== C.OK)
      throw new HeedError(result, { count }, this.#findInvalidMove(result, ids, true, address, count));
  }

  /** Gives the first `count` objects, or all, a box each. */
  moveBoxes(ids: ArrayLike<Id>, boxes: Floats, count = ids.length): void {
    const world = this.beginCall();
    const address = marshalFloats(boxes, requireUint32(count, "count") * BOX_FLOATS);
    const result = wasm.heed_world_move_boxes(world, this.objectIds.marshal(ids, count), address, count, sizeOf.box);
    if (result !== C.OK)
      throw new HeedError(result, { count }, this.#findInvalidMove(result, ids, false, address, count));
  }

  /**
   * Puts objects in the rows from `firstRow` on, where they move without ids. An id of 0 empties its row. Objects in
   * rows are tested in every update and keep their shape. Keep rows dense.
   */
  setRows(firstRow: number, ids: Ids): void {
    const result = wasm.heed_world_set_rows(
      this.beginCall(),
      requireUint32(firstRow, "firstRow"),
      this.objectIds.marshal(ids),
      countIds(ids),
    );
    if (result !== C.OK) throw new HeedError(result, { firstRow, ids }, this.#findInvalidRowId(result, ids));
  }

  /** Gives the rows from `firstRow` on the first `count` spheres, or all. That of an empty row must be valid too. */
  moveSphereRows(firstRow: number, spheres: Floats, count?: number): void {
    const world = this.beginCall();
    const rowCount = countItems(spheres, SPHERE_FLOATS, count);
    const address = marshalFloats(spheres, rowCount * SPHERE_FLOATS);
    const result = wasm.heed_world_move_sphere_rows(
      world,
      requireUint32(firstRow, "firstRow"),
      address,
      rowCount,
      sizeOf.sphere,
    );
    if (result !== C.OK)
      throw new HeedError(result, { firstRow }, this.#findInvalidRow(result, firstRow, true, address, rowCount));
  }

  /** The same for boxes. */
  moveBoxRows(firstRow: number, boxes: Floats, count?: number): void {
    const world = this.beginCall();
    const rowCount = countItems(boxes, BOX_FLOATS, count);
    const address = marshalFloats(boxes, rowCount * BOX_FLOATS);
    const result = wasm.heed_world_move_box_rows(
      world,
      requireUint32(firstRow, "firstRow"),
      address,
      rowCount,
      sizeOf.box,
    );
    if (result !== C.OK)
      throw new HeedError(result, { firstRow }, this.#findInvalidRow(result, firstRow, false, address, rowCount));
  }

  /** Gives the objects one mask of layers. */
  setLayers(ids: Ids, layers: number): void {
    const result = wasm.heed_world_set_layers(
      this.beginCall(),
      this.objectIds.marshal(ids),
      marshalInteger(layers),
      countIds(ids),
      0,
    );
    if (result !== C.OK) throw new HeedError(result, { ids }, this.findStaleId(result, ids));
  }

  /** Gives the objects one distance scale. */
  setDistanceScale(ids: Ids, scale: number): void {
    const world = this.beginCall();
    const value = allocateScratch(4);
    setF32(value, scale);
    const result = wasm.heed_world_set_distance_scales(world, this.objectIds.marshal(ids), value, countIds(ids), 0);
    if (result !== C.OK) throw new HeedError(result, { ids, scale }, this.findStaleId(result, ids));
  }

  /** Replaces both flags. */
  setFlags(ids: Ids, flags: ObjectFlags): void {
    const world = this.beginCall();
    const result = wasm.heed_world_set_flags(
      world,
      this.objectIds.marshal(ids),
      marshalInteger(getFlagBits(flags)),
      countIds(ids),
      0,
    );
    if (result !== C.OK) throw new HeedError(result, { ids }, this.findStaleId(result, ids));
  }

  /** Gives the objects one value, or a value each. */
  setUserData(ids: Ids, userData: number | ArrayLike<number>): void {
    const world = this.beginCall();
    const count = countIds(ids);
    const result = wasm.heed_world_set_user_data(
      world,
      this.objectIds.marshal(ids),
      marshalUserData(userData, count),
      count,
      8,
    );
    if (result !== C.OK) throw new HeedError(result, { ids }, this.findStaleId(result, ids));
  }

  /** Whether the object is still there. */
  has(id: Id): boolean {
    return wasm.heed_world_has_object(this.beginCall(), this.objectIds.marshal(id)) !== 0;
  }

  /** A copy of the object as it is now. */
  get(id: Id): WorldObject {
    const world = this.beginCall();
    const object = allocateScratch(sizeOf.object);
    const result = wasm.heed_world_get_objects(world, this.objectIds.marshal(id), 1, object);
    if (result !== C.OK) throw new HeedError(result, { id });
    return getObject(object);
  }

  /** The distance from `point` to each object's current bounds: unscaled, and 0 inside. */
  getDistances(ids: ArrayLike<Id>, point: Vec3, out: Float32Array = new Float32Array(ids.length)): Float32Array {
    const world = this.beginCall();
    const distances = allocateScratch(ids.length * 4);
    const result = wasm.heed_world_get_distances(
      world,
      marshalVec3(point),
      this.objectIds.marshal(ids),
      ids.length,
      distances,
    );
    if (result !== C.OK) throw new HeedError(result, { point }, this.findStaleId(result, ids));
    return copyFloatsOut(distances, ids.length, out);
  }

  // ---- Views ----

  /** With `hasEvents`, the view keeps events of its own, for `getViewEvents`. */
  addView(view: View, { hasEvents = false }: { hasEvents?: boolean } = {}): Id {
    const world = this.beginCall();
    const id = allocateScratch(sizeOf.viewId);
    const result = wasm.heed_world_add_view(world, marshalView(view), hasEvents ? C.VIEW_EVENTS : 0, id);
    if (result !== C.OK) throw new HeedError(result, { view });
    return this.viewIds.get(id);
  }

  /** Replaces every field from the next update on. The view keeps its history. */
  setView(id: Id, view: View): void {
    const result = wasm.heed_world_set_view(this.beginCall(), this.viewIds.marshal(id), marshalView(view));
    if (result !== C.OK) throw new HeedError(result, result === C.ERROR_NO_SUCH_VIEW ? { view: id } : { view });
  }

  /** The combined events of the next update show its loss. */
  removeView(id: Id): void {
    const result = wasm.heed_world_remove_view(this.beginCall(), this.viewIds.marshal(id));
    if (result !== C.OK) throw new HeedError(result, { view: id });
    this.#viewEvents.get(id)?.clear();
    this.#viewEvents.delete(id);
  }

  /** The ids of all views. */
  listViews(): Id[] {
    const world = this.beginCall();
    const ids = allocateScratch(C.MAX_VIEWS * sizeOf.viewId);
    return Array.from(this.viewIds.getMany(ids, wasm.heed_world_list_views(world, ids)));
  }

  // ---- Events and states ----

  /** One event for each object whose combined state the last update changed, by ascending slot. */
  get events(): List<WorldEvent> {
    const world = this.beginCall();
    const list = allocateScratch(sizeOf.worldEvents);
    wasm.heed_world_get_events(list, world);
    return this.#events.load(list, at.worldEvents);
  }

  /** The same for a view that was added with `hasEvents`. */
  getViewEvents(view: Id): List<WorldEvent> {
    const events = this.#viewEvents.get(view) ?? this.#createEventList();
    this.#loadViewEvents(events, view);
    this.#viewEvents.set(view, events);
    return events;
  }

  /** As of the last update. An object or a view added since is visible in band 0. */
  getState(id: Id, view: Id = COMBINED): State {
    const world = this.beginCall();
    const state = allocateScratch(1);
    const result = wasm.heed_world_get_state(world, this.viewIds.marshal(view), this.objectIds.marshal(id), state);
    if (result !== C.OK) throw new HeedError(result, { id, view });
    return getU8(state);
  }

  /** The same for many objects. */
  getStates(ids: ArrayLike<Id>, view: Id = COMBINED, out: Uint8Array = new Uint8Array(ids.length)): Uint8Array {
    const world = this.beginCall();
    const states = allocateScratch(ids.length);
    const result = wasm.heed_world_get_states(
      world,
      this.viewIds.marshal(view),
      this.objectIds.marshal(ids),
      ids.length,
      states,
    );
    if (result !== C.OK) throw new HeedError(result, { view }, this.findStaleId(result, ids));
    return copyBytesOut(states, ids.length, out);
  }

  /** As of the last update. */
  isVisible(id: Id, view: Id = COMBINED): boolean {
    return isVisible(this.getState(id, view));
  }

  /** As of the last update. */
  getBand(id: Id, view: Id = COMBINED): number {
    return bandOf(this.getState(id, view));
  }

  // ---- Queries ----

  /** The objects whose state in the last update matches. */
  query(filter: WorldFilter): Matches {
    const world = this.beginCall();
    const page = this.#marshalPage(filter.layers);
    const result = wasm.heed_world_query(
      world,
      this.viewIds.marshal(filter.view ?? COMBINED),
      marshalFilter(filter),
      page,
    );
    if (result !== C.OK) throw new HeedError(result, { filter });
    return this.#matches.load(page);
  }

  /** The same, sorted by band. */
  queryByBand(filter: WorldFilter): Matches {
    const world = this.beginCall();
    const page = this.#marshalPage(filter.layers);
    const view = this.viewIds.marshal(filter.view ?? COMBINED);
    const buckets = allocateScratch(sizeOf.buckets);
    const result = wasm.heed_world_query_by_band(world, view, marshalFilter(filter), page, buckets);
    if (result !== C.OK) throw new HeedError(result, { filter });
    return this.#matches.load(page, buckets);
  }

  /** The objects whose current bounds intersect a sphere or a box. */
  queryBounds(bounds: Bounds, layers?: number): Matches {
    const world = this.beginCall();
    const page = this.#marshalPage(layers);
    const result = wasm[isSphere(bounds) ? "heed_world_query_sphere" : "heed_world_query_box"](
      world,
      marshalBounds(bounds),
      page,
    );
    if (result !== C.OK) throw new HeedError(result, { bounds });
    return this.#matches.load(page);
  }

  /** The objects whose current bounds intersect a camera's frustum, and perhaps some just off its edges. */
  queryFrustum(camera: Camera, layers?: number): Matches {
    const world = this.beginCall();
    const page = this.#marshalPage(layers);
    const result = wasm.heed_world_query_frustum(world, marshalFrustum(camera), page);
    if (result !== C.OK) throw new HeedError(result, { camera });
    return this.#matches.load(page);
  }

  // ---- Levels of detail ----

  /** Gives the objects one index into a draw list's tables, or an index each. They start with `NO_TABLE`. */
  setTableIndex(ids: Ids, tableIndices: number | ArrayLike<number>): void {
    const world = this.beginCall();
    const count = countIds(ids);
    const tables = marshalTableIndices(tableIndices, count);
    const stride = typeof tableIndices === "number" ? 0 : 2;
    const result = wasm.heed_world_set_table_indices(world, this.objectIds.marshal(ids), tables, count, stride);
    if (result !== C.OK) throw new HeedError(result, { ids }, this.findStaleId(result, ids));
  }

  /**
   * Makes `proxy` stand in for more `children` in draw lists: it is drawn in their place while its size on screen is
   * below `switchSize`, which replaces its previous one. Give it bounds that enclose them, and their layers. Its table
   * gives the switch its hysteresis and fade. Proxies nest. A child leaves any proxy that it had, and a null `proxy`
   * does only that. States, bands and events are not affected.
   */
  setProxy(proxy: Id | null, switchSize: number, children: Ids): void {
    const result = wasm.heed_world_set_proxy(
      this.beginCall(),
      this.objectIds.marshal(proxy ?? 0),
      switchSize,
      this.objectIds.marshal(children),
      countIds(children),
    );
    if (result === C.OK) return;
    if (result !== C.ERROR_NO_SUCH_OBJECT) throw new HeedError(result, { proxy, switchSize, children });
    if (proxy && !this.has(proxy)) throw new HeedError(result, { proxy });
    throw new HeedError(result, { children }, this.findStaleId(result, children, "children"));
  }

  /**
   * Fills the list with the slots of what the last update found visible in `view`, less what is too small or too far,
   * and returns its batches. Sizes and draw distances are measured from `detailView`: give a shadow view the main
   * one. A view remembers levels for hysteresis, so use one list for each.
   */
  fillDetailList(view: Id, list: DetailList, detailView: Id = view): List<DrawBatch> {
    const result = wasm.heed_world_fill_draw_list(
      this.beginCall(),
      this.viewIds.marshal(view),
      this.viewIds.marshal(detailView),
      list.getAddress(),
    );
    if (result !== C.OK) throw new HeedError(result, { view, detailView });
    return list.selectView(0);
  }

  /**
   * Culls a renderer's whole frame from the current bounds, with no states or events, and returns the first view's
   * batches. `list.selectView` gives the others'. `views[0]` must have a camera, and decides the levels for all.
   */
  cullToDraws(views: readonly View[], list: DetailList): List<DrawBatch> {
    const result = wasm.heed_world_cull_to_draws(
      this.beginCall(),
      marshalViews(views),
      views.length,
      list.getAddress(),
    );
    if (result !== C.OK) throw new HeedError(result, { views });
    return list.selectView(0);
  }

  // ---- Introspection ----

  /** Says why an object has its state in one view. */
  explain(id: Id, view: Id): Explanation {
    const world = this.beginCall();
    const explanation = allocateSizedScratch(sizeOf.explanation);
    const result = wasm.heed_world_explain(world, this.viewIds.marshal(view), this.objectIds.marshal(id), explanation);
    if (result !== C.OK) throw new HeedError(result, { id, view });
    return getExplanation(explanation);
  }

  /** A copy of the view's depth buffer, if the last update drew one. */
  getDepthPicture(view: Id): DepthPicture | undefined {
    const world = this.beginCall();
    const buffer = allocateScratch(4);
    const result = wasm.heed_world_get_depth_buffer(world, this.viewIds.marshal(view), buffer);
    if (result !== C.OK) throw new HeedError(result, { view });
    return getI32(buffer) === 0 ? undefined : readDepthImage(getI32(buffer));
  }

  /** Describes the world, in constant time. */
  getStats(): WorldStats {
    this.beginCall();
    const stats = this.#marshalStats();
    return {
      bytes: getU64(stats + at.worldStats.bytes),
      testedCount: getU64(stats + at.worldStats.testedCount),
      skippedCount: getU64(stats + at.worldStats.skippedCount),
      ...getFields(stats, at.worldStats, ["objectCount", "restingCount", "slotCount", "viewCount", "eventCount"]),
    };
  }

  /** Describes one view, in a scan of all objects. */
  getViewStats(view: Id): ViewStats {
    const world = this.beginCall();
    const stats = allocateSizedScratch(sizeOf.viewStats);
    const result = wasm.heed_world_read_view_stats(world, this.viewIds.marshal(view), stats);
    if (result !== C.OK) throw new HeedError(result, { view });
    return getFields(stats, at.viewStats, [
      "visibleCount",
      "culledByLayer",
      "culledByDistance",
      "culledByPlanes",
      "culledByOcclusion",
      "eventCount",
    ]);
  }

  /** @internal Unlike `getStats`, it makes no garbage and does not begin a call. */
  countObjects(): number {
    return getU32(this.#marshalStats() + at.worldStats.objectCount);
  }

  /** @internal The first of `ids` that is not in the world, if a call was rejected for that. */
  findStaleId(result: number, ids: Ids, name = "ids"): InvalidElement | undefined {
    return result === C.ERROR_NO_SUCH_OBJECT ? findElement(name, ids, (id) => !this.has(id)) : undefined;
  }

  /** Returns the address of the new ids. `bounds` is the argument of a call that adds one object, for errors. */
  #add(areSpheres: boolean, address: number, count: number, options: BulkOptions, bounds?: Bounds): number {
    const add = areSpheres ? "heed_world_add_spheres" : "heed_world_add_boxes";
    const stride = areSpheres ? sizeOf.sphere : sizeOf.box;
    const userData = marshalUserData(options.userData ?? 0, count);
    const ids = allocateScratch(count * sizeOf.objectId);
    const result = wasm[add](this.getAddress(), marshalObjectDef(options), address, count, stride, userData, ids);
    if (result !== C.OK)
      throw new HeedError(
        result,
        { bounds, options },
        bounds ? undefined : findInvalidBounds(result, areSpheres, address, count),
      );
    return ids;
  }

  #createEventList(): FilteredRecords<WorldEvent> {
    return new FilteredRecords(this, () => new WorldEvent(this.objectIds), sizeOf.worldEvent);
  }

  readonly #loadViewEvents = (events: FilteredRecords<WorldEvent>, view: Id): void => {
    const world = this.beginCall();
    const list = allocateScratch(sizeOf.worldEvents);
    const result = wasm.heed_world_get_view_events(world, this.viewIds.marshal(view), list);
    if (result !== C.OK) throw new HeedError(result, { view });
    events.load(list, at.worldEvents);
  };

  #marshalStats(): number {
    const stats = allocateSizedScratch(sizeOf.worldStats);
    check(wasm.heed_world_read_stats(this.getAddress(), stats));
    return stats;
  }

  #marshalPage(layers = -1): number {
    return this.#matches.marshalPage(this.countObjects(), layers);
  }

  #findInvalidId(result: number, ids: Ids): InvalidElement | undefined {
    return this.findStaleId(result, ids) ?? findDuplicateId(result, "ids", ids);
  }

  /** In `setRows`, an id of 0 is valid. */
  #findInvalidRowId(result: number, ids: Ids): InvalidElement | undefined {
    if (result === C.ERROR_NO_SUCH_OBJECT) {
      return findElement("ids", ids, (id) => id !== 0 && !this.has(id));
    }
    return findDuplicateId(result, "ids", ids);
  }

  #findInvalidMove(
    result: number,
    ids: ArrayLike<Id>,
    areSpheres: boolean,
    address: number,
    count: number,
  ): InvalidElement | undefined {
    if (result !== C.ERROR_ROW_SHAPE) {
      return findInvalidBounds(result, areSpheres, address, count) ?? this.findStaleId(result, ids);
    }
    // C does not say which objects are in rows, so the element is known only if just one would change shape.
    const changingIds = new Set(
      Array.from(ids)
        .slice(0, count)
        .filter((id) => this.has(id) && isSphere(this.get(id).bounds) !== areSpheres),
    );
    return changingIds.size === 1 ? findElement("ids", ids, (id) => changingIds.has(id)) : undefined;
  }

  #findInvalidRow(
    result: number,
    firstRow: number,
    areSpheres: boolean,
    address: number,
    count: number,
  ): InvalidElement | undefined {
    if (result !== C.ERROR_ROW_SHAPE) {
      return findInvalidBounds(result, areSpheres, address, count);
    }
    // C checks a row's shape before its bounds, so moving it to NaN tests the shape and changes nothing.
    const invalidBounds = marshalFloats(new Float32Array(BOX_FLOATS).fill(NaN), BOX_FLOATS);
    const move = areSpheres ? "heed_world_move_sphere_rows" : "heed_world_move_box_rows";
    const index = findIndex(count, (i) => wasm[move](this.getAddress(), firstRow + i, invalidBounds, 1, 0) === result);
    if (index === undefined) {
      return undefined;
    }
    return areSpheres
      ? readElement("spheres", address, index, SPHERE_FLOATS)
      : readElement("boxes", address, index, BOX_FLOATS);
  }

  /** @internal */
  protected override release(): void {
    this.#matches.release();
  }

  /** @internal */
  protected destroy(address: number): void {
    wasm.heed_world_destroy(address);
  }
}
