import { useState } from 'preact/hooks';
import type { Alternative } from '../../../../schemas/types.gen.ts';
import { useHost } from '../context.ts';
import { Button, Deed, Form } from '../parts.tsx';
import { HEADLINES, percent } from '../words.ts';
import { type Asking, Box, useMarks } from './box.tsx';

/** An id is only a place in the list, which may hold other moves by the time that the answer arrives. */
function surestName(choice: Alternative, all: Alternative[]): string {
  const isUnique = (key: 'action' | 'ref') => all.filter((other) => other[key] === choice[key]).length === 1;
  return isUnique('action') ? choice.action : (isUnique('ref') && choice.ref) || choice.id;
}

export function Choice({ task, pending: { candidates = [] }, action }: Asking) {
  const { service, browser } = useHost();
  const [chosen, setChosen] = useState<Alternative>();
  const [pointed, setPointed] = useState<Alternative>();
  useMarks({
    task: task.id,
    refs: candidates.flatMap(({ ref }) => ref ?? []),
    strong: (pointed ?? chosen)?.ref,
    reveal: !pointed || pointed.id === chosen?.id,
  });
  const submit = () =>
    chosen && action.run(() => service.call('resume', { id: task.id, choose: surestName(chosen, candidates) }));
  return (
    <Box title={HEADLINES[task.reason ?? ''] ?? 'Choose how to go on'}>
      <Form class="stack" onSubmit={submit}>
        <fieldset class="stack tight">
          <legend class="soft">
            Choose the next step.{browser?.tabOf(task.id) && ' Each is outlined in the page.'}
          </legend>
          {candidates.map((candidate) => (
            <label
              key={candidate.id}
              class="option"
              onPointerEnter={() => setPointed(candidate)}
              onPointerLeave={() => setPointed(undefined)}
            >
              <input
                type="radio"
                name="choice"
                required
                onChange={() => {
                  setChosen(candidate);
                  setPointed(undefined);
                }}
              />
              <span>
                <Deed label={candidate.action} />
              </span>
              {!!candidate.probability && <small>{percent(candidate.probability)}</small>}
            </label>
          ))}
        </fieldset>
        <div class="buttons">
          <Button look="primary">Do this step</Button>
        </div>
      </Form>
    </Box>
  );
}
