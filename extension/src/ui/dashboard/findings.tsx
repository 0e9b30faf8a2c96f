import { useState } from 'preact/hooks';
import type { Evidence, Exported, ExportRequest, Summary } from '../../../../schemas/types.gen.ts';
import { useHost } from '../context.ts';
import { useAction } from '../hooks.ts';
import { Button, Problem, Quoted } from '../parts.tsx';
import { Part } from './part.tsx';

const SHOWN_CHARS = 20_000;

function download({ name, type, content }: Exported): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

function Excerpt({ finding: { id, nodes, snapshot } }: { finding: Evidence }) {
  const text = snapshot.slice(0, SHOWN_CHARS);
  // A ref means nothing once its page has gone.
  const outline = <Quoted text={text.replace(/^( *)\[\w+\] /gm, '$1')} />;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="excerpt" tabIndex={0} aria-label={`Finding ${id}`}>
        {nodes ? outline : <pre>{text}</pre>}
      </section>
      {snapshot.length > SHOWN_CHARS && <p class="soft">This is its beginning. An export holds all of it.</p>}
    </>
  );
}

function Finding({ finding, first }: { finding: Evidence; first: boolean }) {
  const [open, setOpen] = useState(first);
  return (
    <details class="finding" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <bdi>{finding.title}</bdi> <span class="soft">{finding.url}</span>
      </summary>
      {open && <Excerpt finding={finding} />}
    </details>
  );
}

export function Findings({ task }: { task: Summary }) {
  const { service } = useHost();
  const action = useAction();
  const tools = (['json', 'csv'] satisfies ExportRequest['format'][]).map((format) => (
    <Button
      key={format}
      icon="save"
      onClick={() => action.run(() => service.call('export', { id: task.id, format }).then(download))}
    >
      Export {format.toUpperCase()}
    </Button>
  ));
  return (
    <Part title="Findings" tools={<div class="buttons">{tools}</div>}>
      <Problem error={action.error} />
      {task.evidence.map((finding, index) => (
        <Finding key={finding.id} finding={finding} first={index === 0} />
      ))}
    </Part>
  );
}
