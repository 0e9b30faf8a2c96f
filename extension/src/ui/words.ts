// How states and figures are put to a person. The service's own messages are written for an agent.
import type { Check, Op, TaskLine } from '../../../schemas/types.gen.ts';
import { needsUser } from '../shared/attention.ts';

export type Tone = 'running' | 'asking' | 'done' | 'quiet';

export function stateOf(line: TaskLine): { tone: Tone; text: string } {
  if (needsUser(line)) return { tone: 'asking', text: 'Needs you' };
  if (line.status === 'running') return { tone: 'running', text: 'Running' };
  if (line.status === 'completed') return { tone: 'done', text: 'Done' };
  return { tone: 'quiet', text: { paused: 'Paused', cancelled: 'Cancelled' }[line.status] ?? 'Stopped' };
}

export const hasEnded = ({ status }: { status: string }): boolean => status === 'completed' || status === 'cancelled';

export const HEADLINES: Record<string, string> = {
  low_confidence: 'JEV is not sure what to do next',
  target_ambiguous: 'Which one is meant?',
  target_not_found: 'A control was not found',
  target_covered: 'Something covers the control',
  target_disabled: 'The control is disabled',
  value_rejected: 'The page did not take a value',
  checks_failed: 'A check does not hold',
  action_check_failed: 'A step did not have its effect',
  unverified: 'It seems done, but no check proves it',
  declined: 'Declined, so it was not done',
  origin_blocked: 'An address is out of bounds',
  no_progress: 'The page is not changing',
  looping: 'The task is going in circles',
  blocked: 'JEV cannot go on',
  uncertain_action: 'The last step may or may not have happened',
  provider_error: 'The model did not answer',
  page_error: 'The page failed',
  dry_run: 'A dry run: nothing was done',
  needs_file: 'A file is missing',
  login_required: 'Sign in to go on',
  challenge: 'The site wants to see a person',
  browser_not_connected: 'No browser is connected',
  budget: 'The task has used its steps or its time',
  service_restarted: 'The service stopped while the task ran',
  browser_disconnected: 'The browser went away',
  tab_closed: 'The task has no tab',
  store_failed: 'The task cannot be recorded',
};

const VERBS: Record<Op, string> = {
  answer_dialog: 'Answer the dialog:',
  click: 'Click',
  double_click: 'Double-click',
  right_click: 'Right-click',
  hover: 'Point at',
  fill: 'Fill',
  fill_secret: 'Fill',
  select: 'Select',
  set_checked: 'Set',
  press: 'Press',
  drag: 'Drag',
  upload: 'Upload to',
  scroll: 'Scroll',
  evaluate: 'Run a script',
  navigate: 'Go to',
  back: 'Go back',
  reload: 'Reload',
  wait_for: 'Wait for',
  viewport: 'Resize the page',
  collect: 'Collect',
  run_tool: 'Run the page tool',
};

/** How the service quotes a page's words. */
export const QUOTATION = /("(?:[^"\\]|\\.)*")/;

const SELECTION = new RegExp(`^select (\\w+ ${QUOTATION.source}) ${QUOTATION.source}`);
const TICKING = new RegExp(`^set_checked (\\w+ ${QUOTATION.source}) (on|off)`);

/** Words an action, whose label is its operation, its target and its argument. */
export const deedOf = (label: string): string =>
  label
    .replace(/^wait_for$/, 'Wait for the page')
    .replace(SELECTION, 'Select $3 in $1')
    .replace(TICKING, 'Turn $3 $1')
    .replace(/^\w+/, (op) => VERBS[op as Op] ?? op);

export const DECIDERS: Record<string, string> = {
  steps: 'Given step',
  recipe: 'Recipe',
  jev: 'Jev',
  local: 'Local matching',
  caller: 'Chosen on request',
};

export const CHECK_KINDS: Record<Check['kind'], string> = {
  text_contains: 'The page shows',
  url_contains: 'The address contains',
  url_matches: 'The address matches',
  field_equals: 'A field holds',
  control_state: 'A control is',
  collected_count: 'Findings, at least',
  question: 'Jev says yes to',
};

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
}

/** A task often costs a fraction of a cent. */
export const dollars = (amount: number): string =>
  amount.toLocaleString('en', {
    style: 'currency',
    currency: 'USD',
    ...(amount > 0 && amount < 0.1 && { maximumSignificantDigits: 2 }),
  });

export const hostOf = (url: string): string => (URL.canParse(url) ? new URL(url).host || url : url);

export const sentence = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, '.');
