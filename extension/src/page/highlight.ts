// Outlines the nodes that the user is asked about. Each outline is a held animation, so the document is not
// changed: there is nothing for the collector to read, or for a click to land on.
import type { Marks } from '../shared/marks.ts';
import { collector } from './reader.ts';

const FAINT = { outline: '2px dashed #6d5ef0', outlineOffset: '2px' };
/** The inner ring shows where a container clips the outer ones, and the white one on a page of any colour. */
const STRONG = {
  outline: '3px solid #6d5ef0',
  outlineOffset: '2px',
  boxShadow: 'inset 0 0 0 1px #6d5ef0, 0 0 0 2px #fff, 0 0 0 10px #6d5ef040',
};

let drawn: Animation[] = [];

/** A styled checkbox or file field is seen as its label. */
function faceOf(element: Element): Element {
  const seen = element.checkVisibility({ opacityProperty: true }) && element.getBoundingClientRect().width > 2;
  return (!seen && element instanceof HTMLInputElement && element.labels?.[0]) || element;
}

/** Replaces the outlines. Refs of other documents are passed over. */
export function highlight({ refs, strong, reveal }: Omit<Marks, 'task'>): void {
  for (const animation of drawn) animation.cancel();
  drawn = [...new Set(refs)].flatMap((ref) => {
    const element = collector().element(ref);
    if (!element) return [];
    const face = faceOf(element);
    const look = ref === strong ? STRONG : FAINT;
    if (ref === strong && reveal) face.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    return face.animate([look, look], { fill: 'forwards' });
  });
}
