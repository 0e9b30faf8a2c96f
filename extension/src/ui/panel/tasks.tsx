import { useRef, useState } from 'preact/hooks';
import type { Summary, TaskLine } from '../../../../schemas/types.gen.ts';
import { attentionText, isFresh, needsUser } from '../../shared/attention.ts';
import { Question } from '../ask/question.tsx';
import { useHost } from '../context.ts';
import { Controls } from '../controls.tsx';
import { useTask } from '../hooks.ts';
import { Button, Icon, Notice, Problem, State } from '../parts.tsx';
import { CheckResults, StepLine } from '../steps.tsx';
import { ago, hasEnded, hostOf, plural } from '../words.ts';

const LATEST_STEPS = 4;
const LISTED_AT_REST = 3;

const isActive = (line: TaskLine) =>
  line.status === 'running' || needsUser(line) || (line.status === 'paused' && isFresh(line));

function Steps({ task }: { task: Summary }) {
  const [all, setAll] = useState(false);
  const { history, status } = task;
  const earlier = all || history.length <= LATEST_STEPS + 1 ? 0 : history.length - LATEST_STEPS;
  if (!history.length && status !== 'running') return null;
  return (
    <ol class="steps" aria-label="Steps">
      {earlier > 0 && (
        <li>
          <button type="button" class="link" onClick={() => setAll(true)}>
            Show {plural(earlier, 'earlier step')}
          </button>
        </li>
      )}
      {history.slice(earlier).map((entry) => (
        <li key={entry.step}>
          <StepLine entry={entry} />
        </li>
      ))}
      {status === 'running' && (
        <li class="step soft">
          <span class="spinner" />
          Working…
        </li>
      )}
    </ol>
  );
}

function Details({ line, profileId }: { line: TaskLine; profileId?: string }) {
  const { status } = useHost();
  const { task, error } = useTask(line.id);
  if (!task) return <Problem error={error} />;
  const other = status.extension.profiles.find(({ id }) => id === line.profileId)?.name ?? 'another profile';
  const elsewhere =
    task.browser === 'isolated' ? 'a private browser' : line.profileId && line.profileId !== profileId && other;
  return (
    <div class="stack task-body">
      {(task.page || elsewhere) && (
        <p class="soft place">
          {task.page && <span>{hostOf(task.page.url)}</span>}
          {elsewhere && <span>in {elsewhere}</span>}
          {task.page?.title && <bdi>{task.page.title}</bdi>}
        </p>
      )}
      <Steps task={task} />
      {task.verification && <CheckResults verification={task.verification} />}
      <Question task={task} />
      <Controls task={task} />
    </div>
  );
}

function TaskCard({ line, profileId }: { line: TaskLine; profileId?: string }) {
  // The user's folding holds until the task's state changes, so that it hides no new question.
  const state = `${line.status} ${line.reason}`;
  const [folding, setFolding] = useState<{ state: string; open: boolean }>();
  // A task that stops while it is watched stays open, to say why.
  const watched = useRef(false);
  watched.current = isActive(line) || (watched.current && !hasEnded(line));
  const open = folding?.state === state ? folding.open : watched.current;
  return (
    <article class="card" tabIndex={-1}>
      <h3>
        <button type="button" class="task-head" aria-expanded={open} onClick={() => setFolding({ state, open: !open })}>
          <span class="task-meta">
            <State line={line} />
            <span class="soft">{line.status === 'running' ? plural(line.steps, 'step') : ago(line.updatedAt)}</span>
            <Icon name="down" />
          </span>
          <bdi class="goal">{line.goal}</bdi>
        </button>
      </h3>
      {open && <Details line={line} profileId={profileId} />}
    </article>
  );
}

export function Tasks({ profileId }: { profileId?: string }) {
  const { tasks } = useHost().status;
  const [all, setAll] = useState(false);
  const asking = tasks.filter(needsUser).length;
  const resting = tasks
    .filter((line) => !isActive(line))
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
  const listed = [...tasks.filter(isActive), ...(all ? resting : resting.slice(0, LISTED_AT_REST))];
  return (
    <section class="stack tight">
      <p class="unseen" role="status">
        {asking > 0 && attentionText(asking)}
      </p>
      {tasks.length ? (
        <h2 class="eyebrow">Tasks</h2>
      ) : (
        <Notice title="Nothing is running">
          <p>Ask your coding agent to do something in this browser. You will see each step here, and can stop it.</p>
        </Notice>
      )}
      {listed.map((line) => (
        <TaskCard key={line.id} line={line} profileId={profileId} />
      ))}
      {listed.length < tasks.length && (
        <Button look="plain" onClick={() => setAll(true)}>
          Show {tasks.length - listed.length} more
        </Button>
      )}
    </section>
  );
}
