import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { CURRENT_TASKS } from '../../shared/attention.ts';
import { Service } from '../../shared/service.ts';
import type { LinkState } from '../../worker/link.ts';
import { HostContext } from '../context.ts';
import { useFocusKeeper, useStatus } from '../hooks.ts';
import { Button, Notice, Problem } from '../parts.tsx';
import { Sites } from '../sites.tsx';
import type { Tone } from '../words.ts';
import { browserWith, useStored, useTaskTabs } from './browser.ts';
import { TabPicker } from './tab-picker.tsx';
import { Tasks } from './tasks.tsx';

const setDisconnected = (disconnected: boolean) => void chrome.storage.local.set({ disconnected });

interface FrameProps {
  tone: Tone;
  state: string;
  profile?: string;
  control?: ComponentChildren;
  children: ComponentChildren;
}

const Frame = ({ tone, state, profile, control, children }: FrameProps) => (
  <>
    <header class="bar">
      <h1 class="unseen">JEV Browser</h1>
      <p role="status">
        <span class={`state ${tone}`}>{state}</span>
        {profile && <span class="soft"> as {profile}</span>}
      </p>
      {control}
    </header>
    <main class="stack loose">{children}</main>
  </>
);

function Connected({ service }: { service: Service }) {
  const { status, error } = useStatus(service, CURRENT_TASKS);
  const profileId = useStored<string>('local', 'profileId');
  const records = useTaskTabs();
  const profile = status?.extension.profiles.find(({ id }) => id === profileId);
  const control = (
    <Button look="plain" onClick={() => setDisconnected(true)}>
      Disconnect
    </Button>
  );
  return (
    <Frame tone="done" state="Connected" profile={profile?.name} control={control}>
      <Problem error={error} />
      {profile?.outdated && (
        <Notice title="This extension is out of date">
          <p>
            Run <code>jev install</code>, then reload JEV Browser at <code>chrome://extensions</code>.
          </p>
        </Notice>
      )}
      {status && (
        <HostContext.Provider value={{ service, status, browser: browserWith(records) }}>
          <Tasks profileId={profileId} />
          <TabPicker records={records} />
          <Sites />
          <p class="soft footnote">
            For past tasks, run <code>jev start</code> and open the dashboard link that it prints.
          </p>
        </HostContext.Provider>
      )}
    </Frame>
  );
}

const Disconnected = () => (
  <Frame tone="quiet" state="Disconnected">
    <Notice title="JEV cannot use this browser">
      <p>You disconnected it. It reads and does nothing here until you connect again.</p>
      <Button look="primary" onClick={() => setDisconnected(false)}>
        Connect
      </Button>
    </Notice>
  </Frame>
);

/** Chrome tells of a missing or foreign host manifest in words alone. */
const isNotInstalled = (error = '') => /host not found|forbidden/i.test(error);

const Unconnected = ({ error }: { error?: string }) => (
  <Frame tone="asking" state="Not connected">
    <Notice title={isNotInstalled(error) ? 'JEV is not set up for this browser' : 'Waiting for the JEV service'}>
      <p>Run this in a terminal. The panel then connects by itself.</p>
      <code class="command">{isNotInstalled(error) ? 'jev install' : 'jev service start'}</code>
      <p>
        If that does not help, <code>jev doctor</code> names what is wrong.
      </p>
      {error && <small>{error}</small>}
    </Notice>
  </Frame>
);

export function Panel() {
  const link = useStored<LinkState>('session', 'link');
  const { endpoint, token } = link ?? {};
  const service = useMemo(() => (endpoint && token ? new Service(endpoint, token) : undefined), [endpoint, token]);
  return (
    <div class="panel" tabIndex={-1} ref={useFocusKeeper<HTMLDivElement>()}>
      {service && <Connected service={service} />}
      {link?.state === 'disconnected' && <Disconnected />}
      {link?.state === 'connecting' && <Unconnected error={link.error} />}
    </div>
  );
}
