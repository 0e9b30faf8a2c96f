import { useHost } from '../context.ts';
import { Button, State } from '../parts.tsx';
import { ago } from '../words.ts';
import { taskLink } from './address.ts';

export const PAGE_SIZE = 30;

interface Props {
  current: string | null;
  offset: number;
  onOffset(offset: number): void;
}

export function TaskList({ current, offset, onOffset }: Props) {
  const { tasks } = useHost().status;
  return (
    <section class="stack tight">
      <h2 class="eyebrow">Tasks</h2>
      {tasks.length ? (
        <ul class="task-list">
          {tasks.slice(0, PAGE_SIZE).map((line) => (
            <li key={line.id}>
              <a href={taskLink(line.id)} aria-current={line.id === current ? 'page' : undefined}>
                <bdi class="goal">{line.goal}</bdi>
                <span class="task-meta">
                  <State line={line} />
                  <span class="soft">{ago(line.updatedAt)}</span>
                </span>
              </a>
            </li>
          ))}
        </ul>
      ) : (
        <p class="soft empty">
          {offset ? 'There are no older tasks.' : 'None yet. Your agent’s tasks appear here too.'}
        </p>
      )}
      <div class="buttons">
        {offset > 0 && <Button onClick={() => onOffset(offset - PAGE_SIZE)}>Newer</Button>}
        {tasks.length > PAGE_SIZE && <Button onClick={() => onOffset(offset + PAGE_SIZE)}>Older</Button>}
      </div>
    </section>
  );
}
