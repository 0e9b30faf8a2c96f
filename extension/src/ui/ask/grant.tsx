import { useHost } from '../context.ts';
import { Button } from '../parts.tsx';
import { type Asking, Box, Leave, PanelOnly, usePanelOnly, useTargetMark } from './box.tsx';

export function Grant(asking: Asking) {
  const { task, pending, action } = asking;
  const { service } = useHost();
  const panelOnly = usePanelOnly();
  useTargetMark(asking);
  const { origin = '' } = pending;
  const signIn = task.reason === 'login_required';
  const grant = (forever: boolean) => action.run(() => service.call('grant', { id: task.id, origin, forever }));
  return (
    <Box title={signIn ? 'Sign in to go on' : 'Let JEV use another site?'}>
      <p class="origin">{origin}</p>
      <p class="soft">
        {signIn
          ? 'Sign in there yourself, and the task goes on when the tab returns. Or allow JEV to read and act on that site.'
          : 'The task leads there. If you allow it, JEV can read that site and act on it as you.'}
      </p>
      {panelOnly ? (
        <PanelOnly />
      ) : (
        <Leave>
          {(held) => (
            <>
              <Button look={signIn ? undefined : 'primary'} held={held} onClick={() => grant(false)}>
                Allow for this task
              </Button>
              <Button held={held} onClick={() => grant(true)}>
                Always allow
              </Button>
            </>
          )}
        </Leave>
      )}
    </Box>
  );
}
