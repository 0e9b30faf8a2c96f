/** The side panel sends Marks through a port of this name. They last until the port closes. */
export const MARKS_PORT = 'marks';

/** The nodes to highlight in a task's page. */
export interface Marks {
  task: string;
  refs: string[];
  /** The one that stands out from the others. */
  strong?: string;
  /** Scrolls to the strong one. */
  reveal?: boolean;
}
