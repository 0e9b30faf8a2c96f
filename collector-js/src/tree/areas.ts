// The areas of an image map are read where their picture is.
import { signsOf } from '../meaning/evidence.ts';
import { roleOf } from '../meaning/roles.ts';
import { isDrawn } from '../sight/view.ts';
import { controlItem, type Found } from './controls.ts';
import { type Item, NO_ITEMS } from './item.ts';
import type { Entry, Probe } from './memory.ts';

const within = (element: Element) => element.getRootNode() as Document | ShadowRoot;
const uses = (image: HTMLImageElement, map: HTMLMapElement) => [`#${map.name}`, `#${map.id}`].includes(image.useMap);

/** Gives the first picture that shows a map. */
export function imageOf(map: HTMLMapElement | null): HTMLImageElement | undefined {
  if (!map) return undefined;
  const images = within(map).querySelectorAll<HTMLImageElement>('img[usemap]');
  return [...images].find((image) => uses(image, map) && isDrawn(image));
}

function areasOf(image: Element): HTMLAreaElement[] {
  const map = [...within(image).querySelectorAll('map')].find((it) => uses(image as HTMLImageElement, it));
  return map && imageOf(map) === image ? [...map.querySelectorAll('area')] : [];
}

/** Gives the controls on a picture that has a map. */
export function areaItems(entry: Entry, { view, sight }: Found): Item[] {
  const areas = areasOf(view.element);
  const { listenersOf } = sight.access;
  const stateOf = (area: Element) => `${area.outerHTML}${listenersOf(area)}`;
  const states = areas.map(stateOf);
  const unchanged: Probe = {
    deep: false,
    read: (image) => {
      const now = areasOf(image);
      return now.length === areas.length && now.every((area, i) => area === areas[i] && stateOf(area) === states[i]);
    },
  };
  entry.watch(unchanged, true);
  return (view.seen ? areas : []).flatMap((area) => {
    const [own, role] = [sight.viewOf(area), roleOf(area)];
    const signs = signsOf(own, listenersOf(area));
    if (!role && signs?.evidence !== 'listener') return [];
    const found = { view: own, role, signs, content: NO_ITEMS, sight, sources: undefined };
    return controlItem(found, role ? undefined : 'listener');
  });
}
