// Waits until a task's tab has settled, and reads its documents.
import type { Document, Observation } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { ignore, within } from '../shared/signal.ts';
import { type Frame, Gone } from './frame.ts';
import { showForAnInstant } from './front.ts';
import { DialogOpened, type Run } from './run.ts';
import { type Tab, TOP } from './tab.ts';

const NAVIGATION_MS = 20_000;
/** From a page's asking for a navigation or a popup to the browser's telling of it. */
const ANNOUNCE_MS = 1000;
/** An embedded page must not hold up the one around it for long. */
const FRAME_MS = 1500;
const CODE_MS = 1500;
const MAX_CODE_ROUNDS = 4;
const MAX_FRAMES = 48;
/** Each redirect by a script, and each popup, starts the reading again. */
const MAX_ROUNDS = 12;
/** Styles and values can change with no event, so a wait for a change also looks this often. */
const POLL_MS = 200;
const MIN_POLL_MS = 15;

/** The document is about to be replaced. */
class Leaving extends Error {}

interface Reading {
  run: Run;
  tab: Tab;
  fresh?: boolean;
  title?: string;
  all?: Promise<chrome.webNavigation.GetAllFrameResultDetails[]>;
  frames: number;
}

/** Waits for the navigation or download that a document has asked for. */
async function follow({ run, tab }: Reading, frame: Frame, leaving: 'page' | 'download', seen: number): Promise<void> {
  const { downloads } = run.task;
  run.changed = true;
  if (leaving === 'download') await run.until(() => downloads.due > 0 || tab.navigations !== seen, NAVIGATION_MS / 4);
  else
    await run.until(
      () => tab.navigations !== seen || tab.navigating.size > 0 || frame.closed || downloads.due > 0,
      ANNOUNCE_MS,
    );
}

async function readFrame(reading: Reading, frame: Frame): Promise<Document[]> {
  const { run, tab, fresh } = reading;
  const seen = tab.navigations;
  const limitMs = frame.host && frame !== run.acted ? FRAME_MS / 2 : undefined;
  const { known, records } = run.command;
  const ahead = run.ahead?.frame === frame ? run.ahead.read : undefined;
  run.ahead = undefined;
  const read =
    ahead ?? (await run.call(frame, 'read', { base: known?.[frame.id] ?? 0, fresh, limitMs, bare: !!records }));
  run.changed ||= read.changed;
  if (!read.content) {
    await follow(reading, frame, read.leaving ?? 'page', seen);
    throw new Leaving();
  }
  tab.stuck = false;
  if (read.hiddenLoad) await run.until(() => run.task.downloads.due > 0, FRAME_MS);
  // A document's answer can overtake the debugger's word of its requests, which an answer from the debugger cannot.
  if (read.addedCode) await run.wait(() => tab.ping());
  if (!frame.host) reading.title = read.title;
  const document: Document = { ...read.content, id: frame.id, origin: frame.origin, host: frame.host?.ref };
  if (!read.frames.length) return [document];

  const children = await childrenOf(reading, frame, read.frames);
  const inner = await Promise.all(children.map((child) => readEmbedded(reading, child)));
  const unread = read.frames.length - inner.filter((documents) => documents.length).length;
  if (unread > 0)
    document.limitations = [
      ...(document.limitations ?? []),
      `${unread} embedded ${unread > 1 ? 'pages' : 'page'} could not be read`,
    ];
  return [document, ...inner.flat()];
}

async function readEmbedded(reading: Reading, frame: Frame): Promise<Document[]> {
  const read = readFrame(reading, frame).catch((error) => {
    if (frame === reading.run.acted || reading.run.interruption) throw error;
    return [];
  });
  return frame === reading.run.acted ? read : ((await within(2 * FRAME_MS, read)) ?? []);
}

/** Gives the visible documents that a frame embeds. They are looked up again only once a frame has changed. */
async function childrenOf(reading: Reading, parent: Frame, hosts: string[]): Promise<Frame[]> {
  const { run, tab } = reading;
  const due = Math.max(0, ...[...tab.navigating.values()].map(({ since }) => since + FRAME_MS - performance.now()));
  await run.until(() => !tab.navigating.size, due);
  const state = [tab.frameEvents, ...hosts].join();
  const known = parent.embeds?.state === state && !reading.fresh ? parent.embeds.frames : [];
  const complete = known.length === hosts.length && !known.some(({ closed }) => closed);
  const frames = complete ? known : await findChildren(reading, parent);
  parent.embeds = { frames, state };
  return frames.filter(() => ++reading.frames <= MAX_FRAMES);
}

async function findChildren(reading: Reading, parent: Frame): Promise<Frame[]> {
  const { run, tab } = reading;
  reading.all ??= chrome.webNavigation.getAllFrames({ tabId: tab.id }).then((all) => all ?? []);
  const listed = (await reading.all).filter((it) => it.parentDocumentId === parent.documentId && !it.errorOccurred);
  const seated = async (documentId: string) => {
    const frame = await tab.frame(documentId);
    frame.seat = await frame.call('seat');
    return frame;
  };
  const opened = listed.map(({ documentId }) => within(FRAME_MS, seated(documentId)).catch(ignore));
  const frames = (await run.wait(() => Promise.all(opened))).filter((frame) => frame !== undefined);
  const refs = await run.call(
    parent,
    'hostsOf',
    frames.map(({ seat }) => seat ?? -1),
  );
  return frames.filter((frame, index) => {
    const ref = refs[index];
    frame.host = ref ? { frame: parent, ref } : undefined;
    return ref;
  });
}

/** Gives the tab's top document, or undefined when that is outside the task's scope. */
export async function topFrame(run: Run, tab: Tab): Promise<Frame | undefined> {
  const { task } = run;
  if (!tab.documentId && !tab.error) await tab.refresh();
  if (!task.allows(tab.url) && tab.url !== 'about:blank') return undefined;
  if (tab.error) throw new Fault('unreachable', `${tab.url} did not load (${tab.error})`);
  const { documentId } = tab;
  if (!documentId) throw new Gone();
  // An empty popup has its opener's origin, which only its document can tell.
  const blank = tab.url === 'about:blank';
  await run.wait(() => tab.attach());
  const frame = await run.wait(() =>
    tab.frame(documentId).catch(async (error) => {
      if (blank) return undefined;
      await tab.refresh();
      if (error instanceof Gone || tab.gone || tab.documentId !== documentId || tab.navigating.has(TOP))
        throw new Gone();
      throw new Fault('unreachable', `${tab.url} cannot be read: ${error.message}`);
    }),
  );
  if (frame && !frame.hasRoom) {
    frame.hasRoom = true;
    await showForAnInstant(tab.id);
    await run.call(frame, 'nextFrame');
  }
  return frame && (!blank || task.allows(frame.origin)) ? frame : undefined;
}

export function outline(run: Run, tab: Tab): Observation {
  return { tabId: tab.id, url: tab.url, tabs: run.task.tabs.map(({ id, url }) => ({ id, url })) };
}

async function readTab(run: Run, tab: Tab, fresh?: boolean): Promise<Observation> {
  if (!(await run.until(() => !tab.navigating.has(TOP) || !!tab.gone, NAVIGATION_MS))) {
    tab.navigating.delete(TOP);
    await run.wait(() => tab.cdp.send('Page.stopLoading').catch(ignore));
    throw new Fault('unreachable', `the site did not answer within ${NAVIGATION_MS / 1000} seconds`);
  }
  if (tab.gone) throw new Gone();
  const top = await topFrame(run, tab);
  if (!top) return { ...outline(run, tab), outside: true };
  // What happens in a frame can change the page around it, so the frame settles first.
  if (run.acted?.host && !run.acted.closed) await run.call(run.acted, 'quiet');
  const reading: Reading = { run, tab, fresh, frames: 0 };
  const documents = await readFrame(reading, top);
  return { ...outline(run, tab), url: documents[0]?.url ?? tab.url, title: reading.title, documents };
}

/** Waits for the scripts that the action has asked for, and tells whether the page must be read again. */
async function codeArrived(run: Run, tab: Tab): Promise<boolean> {
  if (!tab.codeDue.size) return false;
  run.acted?.tell('begin');
  const arrived = await run.until(() => !tab.codeDue.size, CODE_MS);
  tab.codeDue.clear();
  if (arrived && run.acted) await run.call(run.acted, 'nextFrame').catch(ignore);
  return true;
}

async function settled(run: Run, fresh?: boolean): Promise<Observation> {
  const { task } = run;
  for (let round = 1; round <= MAX_ROUNDS; round++) {
    const { tab } = task;
    const seen = await readTab(run, tab, fresh).catch(async (error) => {
      if (error instanceof Leaving) return undefined;
      if (!(error instanceof Gone)) throw error;
      // The document's end is noticed before the browser tells what came of it.
      const { navigations } = tab;
      const told = () => !!tab.gone || tab.navigating.size > 0 || tab.navigations !== navigations;
      if (tab.documentId === error.documentId) await run.until(told, POLL_MS);
      return undefined;
    });
    if (!(await run.until(() => task.popupsDue === 0, ANNOUNCE_MS))) task.popupsDue = 0;
    const moved =
      tab !== task.tab ||
      tab.navigating.has(TOP) ||
      (seen?.documents && !seen.documents[0]?.id.endsWith(tab.documentId ?? '?'));
    if (seen && !moved && !(round < MAX_CODE_ROUNDS && (await codeArrived(run, tab)))) return seen;
    run.changed = true;
    if (run.acted?.closed) run.acted = undefined;
  }
  throw new Fault('unreachable', 'the page keeps replacing itself');
}

export async function observe(run: Run, fresh?: boolean): Promise<Observation> {
  const { task } = run;
  for (;;) {
    const blocked = task.blockedTab;
    if (blocked) {
      const { dialog } = blocked.record;
      const outside = !task.allows(blocked.url) && blocked.url !== 'about:blank';
      // Only the question whether to leave is passed on from a page outside, and it has no words of the page's.
      return {
        ...outline(run, blocked),
        outside,
        dialog: outside && dialog?.type !== 'beforeunload' ? undefined : dialog,
      };
    }
    if (run.interruption instanceof DialogOpened) run.interruption = undefined;
    try {
      return await settled(run, fresh);
    } catch (error) {
      if (!(error instanceof DialogOpened)) throw error;
    }
  }
}

export function differs({ documents = [], dialog }: Observation, known: Record<string, number> = {}): boolean {
  return (
    !!dialog ||
    documents.length !== Object.keys(known).length ||
    documents.some(({ id, version }) => known[id] !== version)
  );
}

/** Observes as soon as the tab differs from what the service knows, or after that long. */
export async function observeChange(run: Run, waitMs: number, fresh?: boolean): Promise<Observation> {
  const deadline = performance.now() + waitMs;
  for (let first: Observation | undefined; ; ) {
    const seen = await observe(run, fresh);
    first ??= seen;
    const left = deadline - performance.now();
    if (left <= 0 || seen.url !== first.url || differs(seen, run.command.known)) return seen;
    const { tab } = run.task;
    const { navigations } = tab;
    const ms = Math.min(left, POLL_MS);
    await Promise.all([
      Promise.race([
        run.until(() => tab.navigations !== navigations || tab !== run.task.tabs.at(-1), ms),
        ...tab.frames.map((frame) => frame.call('stir', ms)),
      ]),
      run.until(() => false, Math.min(left, MIN_POLL_MS)),
    ]).catch(ignore);
  }
}
