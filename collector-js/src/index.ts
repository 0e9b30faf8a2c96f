export { type Collector, type CollectorOptions, createCollector, type Reading, type Target } from './collector.ts';
export { canHostShadow, composedParent, deepActiveElement, type ShadowRootOf } from './dom.ts';
export { nameOf } from './meaning/names.ts';
export { isPrivateField } from './meaning/privacy.ts';
export { pack } from './pack.ts';
export { imageOf } from './tree/areas.ts';
