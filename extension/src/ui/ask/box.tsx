import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Pending, Summary } from '../../../../schemas/types.gen.ts';
import type { Marks } from '../../shared/marks.ts';
import { useHost } from '../context.ts';
import { type Action, useEffectOn, useSteady } from '../hooks.ts';

export interface Asking {
  task: Summary;
  pending: Pending;
  action: Action;
}

export const Box = ({ title, calm, children }: { title: string; calm?: boolean; children?: ComponentChildren }) => (
  <div class={`question ${calm ? 'calm' : ''}`}>
    <p class="question-title">{title}</p>
    {children}
  </div>
);

/** The buttons by which the user gives leave. They are held while they have only just come under the pointer. */
export function Leave({ children }: { children(held: boolean): ComponentChildren }) {
  const row = useRef<HTMLDivElement>(null);
  const steady = useSteady(row);
  return (
    <div class="buttons" ref={row}>
      {children(!steady)}
    </div>
  );
}

/** Says whether the user's settings keep this view from giving leave. */
export function usePanelOnly(): boolean {
  const { status, browser } = useHost();
  return !!status.service.panelOnly && !browser;
}

export const PanelOnly = () => <p class="soft">Your settings allow this only in the side panel.</p>;

/** Highlights nodes in the task's page while the component is shown. */
export function useMarks(marks: Marks): void {
  const { browser } = useHost();
  const [marker] = useState(() => browser?.marker());
  useEffectOn(marks, () => marker?.draw(marks));
  useEffect(() => marker?.close, [marker]);
}

/** Highlights the node that a question is about. */
export function useTargetMark({ task, pending: { target } }: Asking): void {
  useMarks({ task: task.id, refs: target ? [target] : [], strong: target });
}
