import type { Spec, Summary } from '../../../schemas/types.gen.ts';
import { canResume } from './ask/question.tsx';
import { useHost } from './context.ts';
import { useAction } from './hooks.ts';
import { Button, Problem } from './parts.tsx';
import { hasEnded } from './words.ts';

const MORE_STEPS = 60;
const MORE_SECONDS = 300;
const MAX_STEPS = 300;
const MAX_SECONDS = 3600;

/** A spent budget would stop the task again at once. */
function moreBudget({ steps, elapsedMs }: Summary): Spec {
  return {
    maxSteps: Math.min(steps + MORE_STEPS, MAX_STEPS),
    maxSeconds: Math.min(Math.ceil(elapsedMs / 1000) + MORE_SECONDS, MAX_SECONDS),
  };
}

/** Pause, Resume, Cancel and Show tab, as far as they apply. */
export function Controls({ task }: { task: Summary }) {
  const action = useAction();
  const { service, browser } = useHost();
  const { id } = task;
  const showTab = browser?.tabOf(id);
  const patch = task.reason === 'budget' ? moreBudget(task) : undefined;
  if (hasEnded(task) && !showTab) return null;
  return (
    <div class="buttons controls">
      {task.status === 'running' && (
        <Button icon="pause" onClick={() => action.run(() => service.call('pause', { id }))}>
          Pause
        </Button>
      )}
      {canResume(task) && (
        <Button icon="play" onClick={() => action.run(() => service.call('resume', { id, patch }))}>
          {patch ? 'Resume with more' : 'Resume'}
        </Button>
      )}
      {showTab && (
        <Button look="plain" icon="tab" onClick={() => action.run(showTab)}>
          Show tab
        </Button>
      )}
      {!hasEnded(task) && (
        <span class="last">
          <Button look="plain" label="Cancel task" onClick={() => action.run(() => service.call('cancel', { id }))}>
            Cancel
          </Button>
        </span>
      )}
      <Problem error={action.error} />
    </div>
  );
}
