// What a stopped task waits for, answered in place.
import type { FunctionComponent } from 'preact';
import type { Summary } from '../../../../schemas/types.gen.ts';
import { useHost } from '../context.ts';
import { useAction } from '../hooks.ts';
import { Button, Problem, Quoted } from '../parts.tsx';
import { HEADLINES, hasEnded } from '../words.ts';
import { type Asking, Box } from './box.tsx';
import { Choice } from './choice.tsx';
import { Confirmation } from './confirm.tsx';
import { SecretEntry, ValueEntry } from './entry.tsx';
import { Grant } from './grant.tsx';

const ADVICE: Record<string, string> = {
  login_required: 'Sign in yourself in the task’s tab, then press Resume.',
  challenge: 'JEV never solves these. Solve it in the task’s tab, then press Resume.',
  declined: 'Tell your agent what to do instead, or cancel the task.',
  unverified: 'Look at the page to judge the result. Cancel the task once you are done with it.',
};

function ProfileChoice({ task, action }: Asking) {
  const { service, status } = useHost();
  const choose = (profile: string) => action.run(() => service.call('resume', { id: task.id, patch: { profile } }));
  return (
    <Box title="Which browser profile should it use?">
      <div class="buttons">
        {status.extension.profiles.map(({ id, name }) => (
          <Button key={id} onClick={() => choose(name)}>
            {name}
          </Button>
        ))}
      </div>
    </Box>
  );
}

function formFor({ reason, pending }: Summary): FunctionComponent<Asking> | undefined {
  if (reason === 'needs_confirmation') return Confirmation;
  if (reason === 'needs_value') return ValueEntry;
  if (reason === 'needs_profile') return ProfileChoice;
  if (reason === 'needs_secret' && pending?.origin) return SecretEntry;
  if (pending?.origin) return Grant;
  return pending?.candidates?.length && reason !== 'login_required' ? Choice : undefined;
}

const isStopped = (task: Summary) => task.status !== 'running' && !hasEnded(task);

/** Resuming with no answer only puts the same question again, unless the user has changed the page meanwhile. */
export function canResume(task: Summary): boolean {
  const form = formFor(task);
  return isStopped(task) && (!form || form === Choice || task.reason === 'login_required');
}

function Answering({ Answer, ...asked }: Omit<Asking, 'action'> & { Answer: FunctionComponent<Asking> }) {
  const action = useAction();
  return (
    <>
      <Answer {...asked} action={action} />
      <Problem error={action.error} />
    </>
  );
}

export function Question({ task }: { task: Summary }) {
  const { reason = '', pending, message } = task;
  if (!isStopped(task)) return null;
  const Answer = formFor(task);
  // The key drops what was typed or chosen for an earlier question.
  if (Answer && pending)
    return <Answering key={JSON.stringify(pending)} Answer={Answer} task={task} pending={pending} />;
  const words = (
    <p class="soft">{ADVICE[reason] ?? <Quoted text={message.replace('the user is ready', 'you are ready')} />}</p>
  );
  if (reason === 'requested') return words;
  return (
    <Box
      title={HEADLINES[reason] ?? 'The task has stopped'}
      calm={reason !== 'login_required' && reason !== 'challenge'}
    >
      {words}
    </Box>
  );
}
