export { CameraView } from "./camera-view.js";
export type { DrawList, Level } from "./draw-list.js";
export type { InstanceOptions, InstanceSet } from "./instance-set.js";
export { SceneCuller } from "./scene-culler.js";
export type { TrackOptions } from "./tracked-objects.js";
export { attach, type Attachment } from "./attach/attachment.js";
export type { AttachmentStats, Blocker } from "./attach/stats.js";
