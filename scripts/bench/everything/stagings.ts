// What begins, ends or hands over a task does so in the thread `side`, and the scene's own task stays as it is.
import type { Staging, Step } from "./entry.ts";

export const EDIT: Step = (scene) => scene.edit();
export const BEGIN: Step = "task set Side{n} --thread side";
export const CLOSE: Step = "task close --thread side";
const HAND_OVER: Step = "handoff create --name h{n} --thread side";
const CLAIM: Step = "handoff resume h{n} --thread side";

export const BEGINS_TASK: Staging = { after: [CLOSE] };
export const ENDS_TASK: Staging = { before: [BEGIN] };
export const IN_SIDE_TASK: Staging = { before: [BEGIN], after: [CLOSE] };
export const FINISHES_TASK: Staging = { before: [BEGIN, EDIT, "verify --thread side"] };
export const SETS_TASK_ASIDE: Staging = {
  before: [BEGIN, (scene) => scene.nameSideTask()],
  after: ["task close {side}"],
};
export const TAKES_UP_TASK: Staging = {
  before: [...SETS_TASK_ASIDE.before!, "task park --thread side"],
  after: [CLOSE],
};
export const WITH_HANDOFF: Staging = { ...SETS_TASK_ASIDE, before: [...SETS_TASK_ASIDE.before!, HAND_OVER] };
export const WITH_CLAIM: Staging = { ...WITH_HANDOFF, before: [...WITH_HANDOFF.before!, CLAIM] };
/** Other entries edit files and pack other texts. */
export const PROVEN: Staging = { before: ["verify", "pack"] };
