// The questions that are answered by typing.
import { useHost } from '../context.ts';
import { Button, Field, Form, Tick, textOf } from '../parts.tsx';
import { type Asking, Box, useTargetMark } from './box.tsx';

export function ValueEntry(asking: Asking) {
  const { task, pending, action } = asking;
  const { service } = useHost();
  useTargetMark(asking);
  const label = pending.label || 'Value';
  const submit = (fields: FormData) => {
    const value = { label, text: textOf(fields, 'text'), sensitive: fields.has('sensitive') };
    action.run(() => service.call('resume', { id: task.id, value }));
  };
  return (
    <Box title="What should JEV enter?">
      <Form class="stack" onSubmit={submit}>
        <Field label={<bdi>{label}</bdi>}>
          <input name="text" required />
        </Field>
        <Tick name="sensitive">Keep it from the model and the history</Tick>
        <div class="buttons">
          <Button look="primary">Continue</Button>
        </div>
      </Form>
    </Box>
  );
}

export function SecretEntry(asking: Asking) {
  const { task, pending, action } = asking;
  const { service } = useHost();
  useTargetMark(asking);
  const { origin = '' } = pending;
  const label = pending.label || 'Password';
  const submit = (fields: FormData) =>
    action.run(() => service.call('resume', { id: task.id, secret: { label, origin, text: textOf(fields, 'text') } }));
  return (
    <Box title="Enter a secret for this site">
      <p class="origin">{origin}</p>
      <Form class="stack" onSubmit={submit}>
        <Field label={<bdi>{label}</bdi>}>
          <input name="text" type="password" autocomplete="off" required />
        </Field>
        <p class="soft">It is typed into this site only. It is never stored, and no agent or model sees it.</p>
        <div class="buttons">
          <Button look="primary">Continue</Button>
        </div>
      </Form>
    </Box>
  );
}
