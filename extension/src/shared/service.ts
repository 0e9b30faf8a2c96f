// The service's API, as the side panel, the badge and the dashboard call it.
import type * as api from '../../../schemas/types.gen.ts';

const RETRY_MS = 1000;

interface Methods {
  status: [api.StatusRequest, api.ServiceStatus];
  task: [api.TaskRequest, api.Summary];
  run: [api.RunRequest, api.Summary];
  resume: [Omit<api.ResumeRequest, 'patch'> & { patch?: api.Spec }, api.Summary];
  confirm: [api.ConfirmRequest, api.Summary];
  grant: [api.GrantRequest, api.Summary];
  pause: [api.TaskRequest, api.Summary];
  cancel: [api.TaskRequest, api.Summary];
  delete: [api.TaskRequest, api.Empty];
  sites: [api.SitesRequest, string[] | null];
  export: [api.ExportRequest, api.Exported];
  'recipe.save': [api.SaveRecipeRequest, api.SavedRecipe];
}

/** The token is wrong, or from an earlier service. */
export class Unauthorized extends Error {}

export interface Following {
  request: api.StatusRequest;
  /** The least time between two replies, so that watching a fast task does not slow it. */
  gapMs: number;
  signal: AbortSignal;
  onStatus(status: api.ServiceStatus): void;
  onError(error: Error): void;
}

export class Service {
  constructor(
    readonly endpoint: string,
    private readonly token: string,
  ) {}

  async call<M extends keyof Methods>(method: M, request: Methods[M][0], signal?: AbortSignal): Promise<Methods[M][1]> {
    const response = await fetch(`${this.endpoint}/api/${method}`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${this.token}` },
      body: JSON.stringify(request),
      signal,
    }).catch((cause) => {
      throw new Error('the service does not answer', { cause });
    });
    const body = await response.json();
    if (response.ok) return body;
    throw response.status === 401 ? new Unauthorized(body.error) : new Error(body.error);
  }

  /** Reports the status now and whenever it changes, until the signal aborts or the token is refused. */
  async follow({ request, gapMs, signal, onStatus, onError }: Following): Promise<void> {
    for (let after = 0; !signal.aborted; ) {
      try {
        const status = await this.call('status', { ...request, after }, signal);
        after = status.revision;
        onStatus(status);
      } catch (error) {
        if (signal.aborted) return;
        after = 0;
        onError(error as Error);
        if (error instanceof Unauthorized) return;
      }
      await new Promise((resolve) => setTimeout(resolve, after ? gapMs : RETRY_MS));
    }
  }
}
