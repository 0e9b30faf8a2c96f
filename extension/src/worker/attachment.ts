// Attaches the debugger to a tab, and sets up the tab and its cross-site frames for being driven.
import { ignore } from '../shared/signal.ts';
import { type Debugger, ROOT } from './debugger.ts';
import { replayListeners } from './listeners.ts';

/** How much of requests and responses Chrome holds for devtools, in bytes. */
const BODY_BUFFERS = { maxTotalBufferSize: 8_000_000, maxResourceBufferSize: 2_000_000, maxPostDataSize: 16_000 };

const probeSource = fetch('probe.js').then((response) => response.text());

export class Attachment {
  /** The sessions of the tab and of its cross-site frames. */
  readonly sessions = new Set<string>();
  /** Each is called for every new session, while a new frame still waits for it. */
  readonly onSession = new Set<(session: string) => Promise<unknown>>();
  private ready?: Promise<void>;

  constructor(private readonly cdp: Debugger) {
    cdp.on('Target.attachedToTarget', async ({ sessionId, waitingForDebugger }) => {
      const prepared = this.prepare(sessionId, !waitingForDebugger).catch(ignore);
      await probeSource;
      await Promise.all([prepared, cdp.send('Runtime.runIfWaitingForDebugger', undefined, sessionId).catch(ignore)]);
    });
    cdp.on('Target.detachedFromTarget', ({ sessionId }) => this.sessions.delete(sessionId));
  }

  get active(): boolean {
    return this.ready !== undefined;
  }

  /** With `loaded`, the tab already shows a page whose listeners have to be looked up. */
  ensure(loaded: boolean): Promise<void> {
    if (this.ready) return this.ready;
    const ready = this.attach(loaded);
    this.ready = ready;
    ready.catch(() => this.ready === ready && this.lost());
    return ready;
  }

  lost(): void {
    this.ready = undefined;
    this.sessions.clear();
  }

  async leave(): Promise<void> {
    this.lost();
    await this.cdp.detach().catch(ignore);
  }

  private async attach(loaded: boolean): Promise<void> {
    const { cdp } = this;
    await cdp.attach().catch(async () => {
      // An attachment outlives a stopped worker.
      await cdp.detach().catch(ignore);
      await cdp.attach();
    });
    await Promise.all([
      this.prepare(ROOT, loaded),
      // Together these keep a background tab drawing and taking input. Frames that nobody acknowledges soon stop.
      cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      cdp.send('Page.startScreencast', { maxWidth: 16, maxHeight: 16, format: 'jpeg', quality: 0 }),
    ]);
  }

  private async prepare(session: string, loaded: boolean): Promise<void> {
    const { cdp } = this;
    const source = `((DEBUGGER_SESSION) => {${await probeSource}})(${JSON.stringify(session)})`;
    const frames = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: 'iframe' }] };
    this.sessions.add(session);
    await Promise.all([
      cdp.send('Page.enable', {}, session),
      cdp.send('Runtime.enable', undefined, session),
      cdp.send('Network.enable', BODY_BUFFERS, session),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }, session),
      cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }, session),
      cdp.send('Target.setAutoAttach', frames, session),
      ...[...this.onSession].map((prepare) => prepare(session)),
    ]);
    if (loaded) await replayListeners(cdp, session).catch(ignore);
  }
}
