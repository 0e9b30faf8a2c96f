import type { Upload } from '../../../schemas/types.gen.ts';
import { Fault } from '../shared/fault.ts';
import { giveFile } from '../shared/give-file.ts';
import { begin } from './activity.ts';
import { locate } from './aim.ts';
import { descendants, elementAt } from './dom.ts';
import { requireEnabled } from './pointer.ts';
import { label, resolve } from './reader.ts';

const isFileInput = (element: unknown): element is HTMLInputElement =>
  element instanceof HTMLInputElement && element.type === 'file';

let found: HTMLInputElement | undefined;

/** Tells whether the target is, labels or holds a file input. */
export function findFileInput(ref: string): boolean {
  const { element } = resolve(ref);
  const inner = [...descendants(element)].filter(isFileInput);
  found = [element, element.closest('label')?.control, inner.length === 1 && inner[0]].find(isFileInput);
  if (found) requireEnabled(found, ref);
  return found !== undefined;
}

export function attachFile(file: Upload): void {
  if (!found?.isConnected) throw new Fault('stale', 'the file input has gone from the page');
  begin();
  giveFile.call(found, file);
}

/** Drops the file on the target, as from a file manager. */
export function dropFile(ref: string, file: Upload): void {
  const { element } = resolve(ref);
  const holder = Object.assign(document.createElement('input'), { type: 'file' });
  const dataTransfer = giveFile.call(holder, file);
  const { x: clientX, y: clientY } = locate(element);
  const hit = elementAt(clientX, clientY);
  const zone = hit && element.contains(hit) ? hit : element;
  const init = { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true };
  const taken = ['dragenter', 'dragover', 'drop'].map((type) => !zone.dispatchEvent(new DragEvent(type, init)));
  if (!taken.includes(true))
    throw new Fault('unsupported', `${label(element)} neither asks for a file nor takes a dropped one`, ref);
}
