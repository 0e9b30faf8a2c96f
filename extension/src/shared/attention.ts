import type { StatusRequest, TaskLine } from '../../../schemas/types.gen.ts';

/** Asks for the tasks that the side panel lists and the badge counts. */
export const CURRENT_TASKS: StatusRequest = { current: true, limit: 200 };

const FRESH_MS = 15 * 60_000;
const FOR_THE_USER = ['needs_confirmation', 'origin_blocked', 'needs_secret', 'login_required', 'challenge'];
/** A caller can answer these itself, and often starts another task instead. */
const FOR_ANYONE = ['needs_value', 'needs_profile', 'low_confidence', 'target_ambiguous'];

export const isFresh = ({ updatedAt }: TaskLine): boolean => Date.now() - Date.parse(updatedAt) < FRESH_MS;

export function needsUser(line: TaskLine): boolean {
  const { reason = '' } = line;
  return FOR_THE_USER.includes(reason) || (FOR_ANYONE.includes(reason) && isFresh(line));
}

export const attentionText = (count: number): string => (count === 1 ? '1 task needs you' : `${count} tasks need you`);
