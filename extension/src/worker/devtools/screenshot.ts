import type { DevtoolsResult, Screenshot } from '../../../../schemas/types.gen.ts';
import { Fault } from '../../shared/fault.ts';
import { ignore } from '../../shared/signal.ts';
import type { Frame } from '../frame.ts';
import { observe, topFrame } from '../observe.ts';
import type { Run } from '../run.ts';

/** Beyond this height Chrome repeats the top of the page. */
const MAX_HEIGHT = 16_000;
const TRIES = 3;

async function clipOf(run: Run, top: Frame, { ref, fullPage }: Screenshot) {
  if (!ref && !fullPage) return undefined;
  const area = ref ? await run.call(run.frameOf(ref), 'boxOf', ref, true) : await run.call(top, 'pageBox');
  for (let host = ref ? run.frameOf(ref).host : undefined; host; host = host.frame.host) {
    const { x, y } = await run.call(host.frame, 'boxOf', host.ref, false);
    area.x += x;
    area.y += y;
  }
  return { ...area, height: Math.min(area.height, MAX_HEIGHT), scale: 1 };
}

/** Takes the picture while all that is private is veiled. Gives none if more of that showed up meanwhile. */
async function veiledShot(run: Run, top: Frame, options: Screenshot): Promise<string | undefined> {
  const { tab, tabs } = run.task;
  const typed = tabs.flatMap(({ record }) => record.typed);
  const clip = await clipOf(run, top, options);
  const all = (await chrome.webNavigation.getAllFrames({ tabId: tab.id })) ?? [];
  const frames = await run.wait(() => Promise.all(all.map(({ documentId }) => tab.frame(documentId).catch(ignore))));
  const veil = async () => {
    const added = await Promise.all(frames.map((frame) => frame && run.call(frame, 'veil', typed)));
    return added.some((count) => count);
  };
  await veil();
  await run.call(top, 'nextFrame');
  const { data } = await run.wait(() =>
    tab.cdp.send('Page.captureScreenshot', { clip, captureBeyondViewport: !!clip }),
  );
  return (await veil()) ? undefined : data;
}

export async function screenshot(run: Run, options: Screenshot): Promise<DevtoolsResult> {
  const { tab } = run.task;
  const { cdp, viewport } = tab;
  const { width, height, colorScheme } = options;
  const emulate = (value = '') =>
    cdp.send('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] });
  if (run.task.blockedTab) throw new Fault('unsupported', 'a dialog blocks the page: answer it first');
  try {
    if (width && height) await run.wait(() => tab.resize({ width, height }));
    if (colorScheme) await run.wait(() => emulate(colorScheme));
    for (let tries = 0; tries < TRIES; tries++) {
      await observe(run);
      const top = await topFrame(run, tab);
      if (!top) throw new Fault('out_of_scope', "the tab is outside the task's scope");
      const image = await veiledShot(run, top, options);
      if (image && !top.closed) return { image };
    }
    throw new Fault('unsupported', 'the page keeps redrawing private text, so no safe picture could be taken');
  } finally {
    for (const frame of tab.frames) frame.tell('unveil');
    if (colorScheme) await emulate().catch(ignore);
    tab.viewport = viewport;
    if (width) await (viewport ? tab.resize(viewport) : cdp.send('Emulation.clearDeviceMetricsOverride')).catch(ignore);
  }
}
