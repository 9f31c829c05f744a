/** A cap may stretch a period this many times: to about 1 s for Close, and 32 s for Unseen, at 60 frames a second. */
const maxStretch = 64;

/** No tier is off. Walkers who stopped out of sight would never come back, and the streets would drain. */
export const TIERS = [
  { name: "Close", period: "every frame", rate: { everyFrames: 1, maxStretch }, colour: "#ff5d5d" },
  { name: "Medium", period: "every 4th", rate: { everyFrames: 4, maxStretch }, colour: "#ffc233" },
  { name: "Far", period: "every 12th", rate: { everyFrames: 12, maxStretch }, colour: "#2fe0c0" },
  { name: "Unseen", period: "every 30th", rate: { everyFrames: 30, maxStretch }, colour: "#7488f0" },
  { name: "Remote", period: "every 2 s", rate: { everyMs: 2000, maxStretch: 16 }, colour: "#66728a" },
];

export const [CLOSE, MEDIUM, FAR, UNSEEN, REMOTE] = TIERS.keys();
