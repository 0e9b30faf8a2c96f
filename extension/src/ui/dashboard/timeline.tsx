import type { Alternative, HistoryEntry, Summary } from '../../../../schemas/types.gen.ts';
import { Deed } from '../parts.tsx';
import { StepLine } from '../steps.tsx';
import { DECIDERS, duration, percent } from '../words.ts';
import { Part } from './part.tsx';

const width = (share: number) => ({ width: `${Math.min(share, 1) * 100}%` });
const timeOf = ({ decideMs = 0, actMs = 0 }: HistoryEntry) => decideMs + actMs;

/** Where a task's time went. */
export function TimeSplit({ task: { history, elapsedMs } }: { task: Summary }) {
  const sum = (key: 'decideMs' | 'actMs') => history.reduce((total, entry) => total + (entry[key] ?? 0), 0);
  const [deciding, acting] = [sum('decideMs'), sum('actMs')];
  const total = Math.max(elapsedMs, deciding + acting);
  const parts = [
    { kind: 'deciding', name: 'Deciding', ms: deciding },
    { kind: 'acting', name: 'Acting and its effect', ms: acting },
    { kind: 'other', name: 'Opening, waiting and checks', ms: total - deciding - acting },
  ];
  if (!total) return null;
  return (
    <div class="stack tight">
      <div class="track">
        {parts.map(({ kind, ms }) => (
          <span key={kind} class={kind} style={width(ms / total)} />
        ))}
      </div>
      <ul class="legend" aria-label="Where the time went">
        {parts.map(({ kind, name, ms }) => (
          <li key={kind}>
            <span class={`swatch ${kind}`} />
            <span class="soft">{name}</span> {duration(ms)}
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Gives the move that was made, then those that lost to it. A prescribed step was no decision. */
function oddsOf({ label, target, confidence = 0, alternatives = [] }: HistoryEntry): Alternative[] {
  const others = alternatives.filter(({ action, ref }) => !(ref === target && action.startsWith(label)));
  if (confidence >= 1 && !others.length) return [];
  return [{ id: 'made', action: label, probability: confidence }, ...others];
}

function Odds({ entry, threshold }: { entry: HistoryEntry; threshold: number }) {
  const odds = oddsOf(entry);
  if (!odds.length) return null;
  return (
    <ul class="odds" aria-label={`Probabilities at step ${entry.step}`}>
      {odds.map(({ id, action, probability = 0 }, index) => (
        <li key={id}>
          <span class="track">
            <span class={index ? 'other' : 'deciding'} style={width(probability)} />
            <i style={{ left: percent(threshold) }} />
          </span>
          <span class="share">{percent(probability)}</span>
          <span class="soft">{index ? <Deed label={action} /> : 'This step'}</span>
        </li>
      ))}
    </ul>
  );
}

export function Timeline({ task: { history, minConfidence } }: { task: Summary }) {
  const longest = Math.max(1, ...history.map(timeOf));
  const note = history.some((entry) => oddsOf(entry).length) && (
    <span class="soft">The mark on a bar is the threshold, {percent(minConfidence)}.</span>
  );
  return (
    <Part title="Timeline" tools={note}>
      <ol class="timeline">
        {history.map((entry) => (
          <li key={entry.step}>
            <span class="soft number">{entry.step}</span>
            <div class="stack tight">
              <StepLine entry={entry} />
              <Odds entry={entry} threshold={minConfidence} />
            </div>
            <div class="timing">
              <span class="soft">
                {DECIDERS[entry.decider] ?? entry.decider} · {duration(timeOf(entry))}
              </span>
              <span class="track thin">
                <span class="deciding" style={width((entry.decideMs ?? 0) / longest)} />
                <span class="acting" style={width((entry.actMs ?? 0) / longest)} />
              </span>
            </div>
          </li>
        ))}
      </ol>
    </Part>
  );
}
