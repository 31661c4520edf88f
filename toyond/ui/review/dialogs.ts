// What the header's buttons open, fetched as one part.

export { CommitDialog, sync } from "./Branch";
export { CheckDialog } from "./Check";
export { LandDialog } from "./Land";
export { PullDialog } from "./Pull";
