import { useState } from 'preact/hooks';
import { ignore } from '../shared/signal.ts';
import { useHost } from './context.ts';
import { useAction, useEffectOn } from './hooks.ts';
import { Button, Problem } from './parts.tsx';

/** The sites that the user has allowed for every task. */
export function Sites() {
  const { service, status } = useHost();
  const [sites, setSites] = useState<string[] | null>(null);
  const action = useAction();
  // A grant is an answer to one of these.
  const asking = status.tasks.filter(({ reason }) => reason === 'origin_blocked' || reason === 'login_required');
  useEffectOn([service, asking], () => void service.call('sites', {}).then(setSites, ignore));
  if (!sites?.length) return null;
  const remove = (site: string) => action.run(() => service.call('sites', { remove: site }).then(setSites));
  return (
    <section class="stack tight">
      <h2 class="eyebrow">Always allowed sites</h2>
      <ul class="card rows">
        {sites.map((site) => (
          <li key={site} class="site">
            <span>{site}</span>
            <Button look="plain" label={`Remove ${site}`} onClick={() => remove(site)}>
              Remove
            </Button>
          </li>
        ))}
      </ul>
      <Problem error={action.error} />
    </section>
  );
}
