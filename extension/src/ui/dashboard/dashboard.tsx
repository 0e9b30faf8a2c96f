import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ServiceStatus } from '../../../../schemas/types.gen.ts';
import { needsUser } from '../../shared/attention.ts';
import { Service, Unauthorized } from '../../shared/service.ts';
import { HostContext } from '../context.ts';
import { useEffectOn, useFocusKeeper, useStatus } from '../hooks.ts';
import { Brand, Icon, Notice } from '../parts.tsx';
import { Sites } from '../sites.tsx';
import { NEW_TASK, useAddress } from './address.ts';
import { NewTask } from './new-task.tsx';
import { PAGE_SIZE, TaskList } from './task-list.tsx';
import { TaskPage } from './task-page.tsx';

const Locked = ({ title }: { title: string }) => (
  <>
    <header class="bar">
      <Brand />
    </header>
    <main class="alone">
      <Notice title={title}>
        <p>Run this in a terminal, and open the link that it prints.</p>
        <code class="command">jev start</code>
        <p>The link holds a token that is for you alone, and lasts until the service restarts.</p>
      </Notice>
    </main>
  </>
);

function Connection({ status, error }: { status?: ServiceStatus; error?: Error }) {
  const names = status?.extension.profiles.map(({ name }) => name).join(', ');
  return (
    <p role="status" class="connection">
      {error ? (
        <span class="state asking">The service does not answer. Run jev start.</span>
      ) : (
        status && (
          <>
            <span class={`state ${names ? 'done' : 'quiet'}`}>
              {names ? `${names} connected` : 'No browser connected'}
            </span>
            <span class="soft">{status.configured ? `Model: ${status.model}` : 'No model key: local matching'}</span>
          </>
        )
      )}
    </p>
  );
}

function Workspace({ service, task, creating }: { service: Service; task: string | null; creating: boolean }) {
  const [offset, setOffset] = useState(0);
  // One more than is listed tells whether there are older ones.
  const { status, error } = useStatus(service, { limit: PAGE_SIZE + 1, offset });
  const asking = status?.tasks.filter(needsUser).length;
  useEffect(() => {
    document.title = asking ? `(${asking}) JEV Browser` : 'JEV Browser';
  }, [asking]);
  const main = useFocusKeeper<HTMLElement>();
  const arrived = useRef(false);
  useEffectOn([task, creating], () => {
    if (arrived.current) main.current?.focus({ preventScroll: true });
    arrived.current = true;
    scrollTo(0, 0);
  });
  if (error instanceof Unauthorized) return <Locked title="This link no longer works" />;
  const host = status && { service, status };
  return (
    <HostContext.Provider value={host}>
      <header class="bar">
        <Brand />
        <Connection status={status} error={error} />
      </header>
      <div class={`workspace ${task || creating ? 'opened' : ''}`}>
        <nav class="stack loose" aria-label="Tasks">
          <a class="button primary" href={NEW_TASK}>
            <Icon name="plus" />
            New task
          </a>
          {host && <TaskList current={task} offset={offset} onOffset={setOffset} />}
          {host && <Sites />}
        </nav>
        <main class="stack loose" tabIndex={-1} ref={main}>
          <a class="button plain to-list" href="#tasks">
            <Icon name="back" />
            All tasks
          </a>
          {host && (task ? <TaskPage key={task} id={task} /> : <NewTask />)}
        </main>
      </div>
    </HostContext.Provider>
  );
}

export function Dashboard() {
  const { token, task, creating } = useAddress();
  const service = useMemo(() => token && new Service(location.origin, token), [token]);
  if (!service) return <Locked title="The dashboard needs its link" />;
  return <Workspace key={token} service={service} task={task} creating={creating} />;
}
