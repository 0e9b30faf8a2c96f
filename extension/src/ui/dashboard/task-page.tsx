import { useState } from 'preact/hooks';
import type { SavedRecipe, Summary, TaskLine } from '../../../../schemas/types.gen.ts';
import { Question } from '../ask/question.tsx';
import { useHost } from '../context.ts';
import { Controls } from '../controls.tsx';
import { useAction, useTask } from '../hooks.ts';
import { Button, Field, Form, Problem, Quoted, State, textOf } from '../parts.tsx';
import { CheckResults } from '../steps.tsx';
import { dollars, duration, hasEnded } from '../words.ts';
import { Findings } from './findings.tsx';
import { Part } from './part.tsx';
import { Timeline, TimeSplit } from './timeline.tsx';

const LONG_GOAL = 160;

function Figures({ task }: { task: Summary }) {
  const figures = {
    Steps: task.steps.toLocaleString('en'),
    Time: duration(task.elapsedMs),
    'Model requests': task.requests.toLocaleString('en'),
    'Input tokens': task.inputTokens.toLocaleString('en'),
    Cost: task.requests && !task.reportedCost ? 'Not reported' : dollars(task.reportedCost),
  };
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt class="soft">{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function SaveRecipe({ id }: { id: string }) {
  const { service } = useHost();
  const action = useAction();
  const [saved, setSaved] = useState<SavedRecipe>();
  const save = (fields: FormData) => {
    setSaved(undefined);
    action.run(() => service.call('recipe.save', { id, name: textOf(fields, 'name').trim() }).then(setSaved));
  };
  return (
    <Part title="Do it again">
      <p class="soft">A recipe repeats these steps with no model. It replaces any recipe of the same name.</p>
      <Form class="form-row" onSubmit={save}>
        <Field label="Recipe name">
          <input name="name" required spellcheck={false} placeholder="monthly-report" />
        </Field>
        <Button>Save as recipe</Button>
      </Form>
      <Problem error={action.error} />
      <p role="status">
        {saved && (
          <>
            Saved. Run it with <code>jev recipe run {saved.name}</code>
          </>
        )}
      </p>
    </Part>
  );
}

function Delete({ id }: { id: string }) {
  const { service } = useHost();
  const action = useAction();
  const [asking, setAsking] = useState(false);
  const remove = () => action.run(() => service.call('delete', { id }).then(() => location.replace('#tasks')));
  return (
    <div class="buttons">
      <Button onClick={() => setAsking(!asking)}>{asking ? 'Keep the task' : 'Delete task…'}</Button>
      {asking && (
        <Button look="danger" onClick={remove}>
          Delete it and its findings
        </Button>
      )}
      <Problem error={action.error} />
    </div>
  );
}

export function TaskPage({ id }: { id: string }) {
  const { status } = useHost();
  const { task, error } = useTask(id);
  if (!task) return <Problem error={error} />;
  const listed = status.tasks.find((line) => line.id === id);
  const line: TaskLine = {
    updatedAt: '',
    evidenceCount: 0,
    ...listed,
    ...task,
    goal: task.goal || listed?.goal || 'Steps',
  };
  return (
    <>
      <div class="stack tight">
        <p role="status">
          <State line={line} />
          {hasEnded(task) && (
            <span class="soft outcome">
              <Quoted text={task.message.replace(/^Cancelled\./, '')} />
            </span>
          )}
        </p>
        <h2 class={line.goal.length > LONG_GOAL ? 'title long' : 'title'} dir="auto">
          {line.goal}
        </h2>
        {task.page && (
          <p class="soft place">
            <span>{task.page.url}</span>
            {task.page.title && <bdi>{task.page.title}</bdi>}
          </p>
        )}
      </div>
      <Question task={task} />
      <Controls task={task} />
      <div class="card padded stack loose">
        <Figures task={task} />
        <TimeSplit task={task} />
      </div>
      {task.history.length > 0 && <Timeline task={task} />}
      {task.verification && (
        <Part title="Checks">
          <CheckResults verification={task.verification} />
        </Part>
      )}
      {task.evidence.length > 0 && <Findings task={task} />}
      {task.downloads && (
        <Part title="Downloads">
          {task.downloads.map(({ path }) => (
            <p key={path}>
              <code>{path}</code>
            </p>
          ))}
        </Part>
      )}
      {task.status === 'completed' && <SaveRecipe id={id} />}
      {task.status !== 'running' && <Delete id={id} />}
    </>
  );
}
