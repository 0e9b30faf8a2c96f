export type { Node } from '../../schemas/types.gen.ts';
