// Keeps the connection to the service. The native host is asked for the address each time, since a restarted
// service has a new one.
import type { Command, Hello, Message, NativeReply, Reply } from '../../../schemas/types.gen.ts';
import { Signal } from '../shared/signal.ts';

const NATIVE_HOST = 'jev_browser.host';
/** A worker is stopped after 30 seconds with no event, and a message counts as one. */
const KEEP_ALIVE_MS = 20_000;
const FIRST_RETRY_MS = 100;
/** A host that is there waits for the service itself, so only one that is missing or broken is asked this seldom. */
const LAST_RETRY_MS = 1500;

/** What the side panel shows, under the key `link` of session storage. */
export interface LinkState {
  state: 'connecting' | 'connected' | 'disconnected';
  endpoint?: string;
  token?: string;
  error?: string;
}

export interface Handlers {
  answer(command: Command): Promise<Omit<Reply, 'id'>>;
  /** The user has pressed Disconnect. Messages can be sent until this ends. */
  disconnecting(): Promise<void>;
  closed(): void;
}

const switched = new Signal();
let socket: WebSocket | undefined;
let serviceOrigin: string | undefined;
let wanted = true;
let abandon = () => {};

export function send(message: Message): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** The dashboard answers for the user, so no task may read or work it. */
export const isDashboard = (origin: string): boolean => origin === serviceOrigin;

const publish = (link: LinkState) => chrome.storage.session.set({ link });

function askHost(): Promise<NativeReply> {
  return new Promise((resolve) => {
    const port = chrome.runtime.connectNative(NATIVE_HOST);
    const end = (reply: NativeReply) => {
      port.disconnect();
      resolve(reply);
    };
    abandon = () => end({});
    port.onMessage.addListener(end);
    port.onDisconnect.addListener(() =>
      resolve({ error: chrome.runtime.lastError?.message ?? 'The native host ended.' }),
    );
    port.postMessage({});
  });
}

async function greeting(instance?: string): Promise<Hello> {
  let { profileId } = await chrome.storage.local.get<{ profileId?: string }>('profileId');
  if (!profileId) {
    profileId = crypto.randomUUID();
    await chrome.storage.local.set({ profileId });
  }
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } };
  const brand = userAgentData?.brands.find(({ brand }) => !/Chromium|Not.A.Brand/i.test(brand))?.brand ?? 'Chromium';
  return { build: BUILD_ID, profileId, browser: brand.replace(/^(Google|Microsoft) /, ''), instance };
}

/** Serves one connection, and tells whether it opened. */
async function serve({ endpoint, token = '', instance }: NativeReply, handlers: Handlers): Promise<boolean> {
  const hello = await greeting(instance);
  const own = new WebSocket(`${endpoint?.replace(/^http/, 'ws')}/bridge?token=${encodeURIComponent(token)}`);
  const keepAlive = setInterval(() => send({}), KEEP_ALIVE_MS);
  let opened = false;
  socket = own;
  serviceOrigin = endpoint;
  abandon = () => own.close();
  own.onopen = () => {
    opened = true;
    if (!wanted) return own.close();
    send({ hello });
    void publish({ state: 'connected', endpoint, token });
  };
  own.onmessage = async ({ data }) => {
    const command: Command = JSON.parse(data);
    if (!wanted) return;
    const body = await handlers.answer(command);
    // Another connection's ids mean other commands.
    if (socket === own) send({ reply: { id: command.id, ...body } });
  };
  await new Promise((resolve) => own.addEventListener('close', resolve));
  clearInterval(keepAlive);
  socket = undefined;
  if (opened) handlers.closed();
  return opened;
}

export async function keepLinked(handlers: Handlers): Promise<never> {
  chrome.storage.local.onChanged.addListener(async ({ disconnected }) => {
    if (!disconnected) return;
    wanted = !disconnected.newValue;
    switched.raise();
    if (wanted) return;
    await handlers.disconnecting();
    // The last replies go out first.
    setTimeout(abandon);
  });
  wanted = !(await chrome.storage.local.get('disconnected')).disconnected;

  let error: string | undefined;
  for (let delay = FIRST_RETRY_MS; ; delay = Math.min(2 * delay, LAST_RETRY_MS)) {
    if (!wanted) await publish({ state: 'disconnected' });
    while (!wanted) await switched.until(() => wanted, KEEP_ALIVE_MS);
    void publish({ state: 'connecting', error });
    const reply = await askHost();
    const began = performance.now();
    const opened = wanted && !!reply.endpoint && (await serve(reply, handlers));
    error = opened ? undefined : (reply.error ?? (reply.endpoint && 'The service refused the connection.'));
    if (opened && performance.now() - began > LAST_RETRY_MS) delay = FIRST_RETRY_MS;
    if (wanted) void publish({ state: 'connecting', error });
    await switched.until(() => !wanted, delay);
  }
}
