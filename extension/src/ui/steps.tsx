import type { HistoryEntry, Verification } from '../../../schemas/types.gen.ts';
import { Deed, Icon, type IconName } from './parts.tsx';
import { CHECK_KINDS } from './words.ts';

function outcomeOf({ outcome, noEffect }: HistoryEntry): { icon: IconName; remark?: string } {
  if (outcome === 'not_executed') return { icon: 'cross', remark: 'Not carried out' };
  if (outcome === 'uncertain') return { icon: 'doubt', remark: 'May not have reached the page' };
  return noEffect ? { icon: 'dash', remark: 'Had no effect' } : { icon: 'check' };
}

/** One step: how it went, and what it did. */
export function StepLine({ entry }: { entry: HistoryEntry }) {
  const { icon, remark } = outcomeOf(entry);
  const remarks = [remark, entry.note].filter(Boolean).join(': ');
  return (
    <div class={`step ${icon}`}>
      <Icon name={icon} />
      <span>
        <Deed label={entry.label} />
        {remarks && <small>{remarks}</small>}
      </span>
    </div>
  );
}

export const CheckResults = ({ verification }: { verification: Verification }) => (
  <ul class="steps" aria-label="Checks">
    {verification.checks.map(({ check, passed, detail }) => (
      <li key={JSON.stringify(check)} class={`step ${passed ? 'check' : 'cross'}`}>
        <Icon name={passed ? 'check' : 'cross'} />
        <span>
          <span class="unseen">{passed ? 'Holds: ' : 'Does not hold: '}</span>
          {CHECK_KINDS[check.kind]} <q>{check.value}</q>
          {check.name && (
            <>
              {' '}
              (<bdi>{check.name}</bdi>)
            </>
          )}
          {!passed && detail && <small>{detail}</small>}
        </span>
      </li>
    ))}
  </ul>
);
